// The pane of the source files that a module holds. A row is a line of a file, counted from 1 whatever `#line` says.

import { bringIntoSight, make, moveClass, setChildren } from "./elements.js";

export class SourcePane {
  // `html.rs` describes the files.
  constructor(element, list, files) {
    Object.assign(this, { element, list, files });
    this.origins = new Map();
    for (const [file, { rows }] of files.entries()) {
      for (const [index, { lines }] of rows.entries()) {
        for (const line of lines) this.origins.set(line, { file, row: index + 1 });
      }
    }
    const options = files.map(({ name }) => new Option(name));
    setChildren(list, options);
    list.addEventListener("change", () => this.show(list.selectedIndex));
    const [first] = this.origins.values();
    if (files.length) this.show(first?.file ?? 0);
  }

  show(file) {
    if (file === this.file) return;
    this.file = this.list.selectedIndex = file;
    const makeRow = ({ number, text, lines }, index) => {
      const gutter = make("span", { class: "gutter" }, make("span", { "data-number": number || "" }));
      const link = lines.length ? { href: `#S${file}.${index + 1}`, tabindex: -1 } : {};
      return make(lines.length ? "a" : "div", { class: "line", ...link }, gutter, text);
    };
    setChildren(this.element, this.files[file].rows.map(makeRow));
  }

  // Marks a row, or none.
  mark(origin) {
    this.current = origin;
    if (origin) this.show(origin.file);
    const element = origin && this.element.children[origin.row - 1];
    moveClass(this.element, "marked", [element]);
    if (element) bringIntoSight(this.element, element);
  }

  // The nearest row that has ops, after the marked one if the step is 1 and before it if -1.
  rowBeside(step) {
    const { rows } = this.files[this.file];
    let row = (this.current?.file === this.file ? this.current.row : 0) + step;
    while (rows[row - 1]?.lines.length === 0) row += step;
    return rows[row - 1] && { file: this.file, row };
  }
}
