// The pane of the module's text.
//
// The page holds the text in chunks of plain lines, which the browser can search and need not lay out. A chunk gets its
// colours and links when it comes into sight. Lines are siblings, not nested, since browsers limit how deep elements go.
// They count from 1, and a place is a line with the number of a name in it, from 1, or else 0.

import { bringIntoSight, make, moveClass, setChildren } from "./elements.js";

// A text of so many chunks is made at once.
const FEW_CHUNKS = 16;
// A string that is longer is cut short on the screen.
const LONG_STRING = 200;

export class TextPane {
  // `html.rs` describes the arguments.
  constructor(element, { chunkLines, tokens, folds }) {
    Object.assign(this, { element, chunkLines, tokens, count: tokens.length });
    this.chunks = [...element.children];
    this.foldEnds = new Map(folds);
    this.folded = new Set();
    this.isHidden = new Uint8Array(this.count + 1);
    this.lines = [];
    this.marks = { places: [] };
    this.watcher = new IntersectionObserver(
      (entries) => {
        for (const { target } of entries.filter((it) => it.isIntersecting)) this.build(this.chunks.indexOf(target));
      },
      { root: element, rootMargin: "100%" },
    );
    this.applyFolds();
    for (const [index, chunk] of this.chunks.entries()) {
      if (this.chunks.length <= FEW_CHUNKS) this.build(index);
      else this.watcher.observe(chunk);
    }
  }

  tokensOf(line) {
    let end = 0;
    const all = (this.tokens[line - 1] ?? "").matchAll(/(\d+)([a-z])(\d+)(?:([=>])(\d+))?/g);
    return Array.from(all, ([, gap, kind, length, role, entity]) => {
      const start = end + Number(gap);
      end = start + Number(length);
      return { start, end, kind, entity, defines: role === "=" };
    });
  }

  namesOf(line) {
    return this.tokensOf(line).filter((token) => token.entity);
  }

  // Every place that names an entity, with its definition first.
  placesOf(entity) {
    const [pattern, places] = [new RegExp(`[=>]${entity}( |$)`), []];
    for (let line = 1; line <= this.count; line++) {
      if (!pattern.test(this.tokens[line - 1])) continue;
      for (const [index, token] of this.namesOf(line).entries()) {
        if (token.entity === entity) places[token.defines ? "unshift" : "push"]({ line, name: index + 1 });
      }
    }
    return places;
  }

  makeLine(line, text) {
    const number = make("a", { href: `#L${line}`, tabindex: -1, "data-number": line, "aria-label": `Line ${line}` });
    const gutter = make("span", { class: "gutter" }, number);
    if (this.foldEnds.has(line)) gutter.append(make("button", { tabindex: -1, "aria-label": "Fold" }));
    const element = make("div", { class: "line", "data-line": line }, gutter);
    let [done, names] = [0, 0];
    for (const { start, end, kind, entity } of this.tokensOf(line)) {
      const style = kind === "s" && end - start > LONG_STRING ? "s long" : kind;
      const link = entity ? { href: `#L${line}.${++names}`, tabindex: -1 } : {};
      const token = make(entity ? "a" : "span", { class: style, ...link }, text.slice(start, end));
      element.append(text.slice(done, start), token);
      done = end;
    }
    element.append(text.slice(done));
    return element;
  }

  build(index) {
    const [chunk, first] = [this.chunks[index], index * this.chunkLines + 1];
    if (this.lines[first]) return;
    this.watcher.unobserve(chunk);
    const texts = chunk.textContent.split("\n").slice(0, -1);
    const lines = texts.map((text, offset) => this.makeLine(first + offset, text));
    for (const [offset, line] of lines.entries()) {
      this.lines[first + offset] = line;
      this.showFold(first + offset);
    }
    setChildren(chunk, lines);
    chunk.classList.remove("plain");
    this.showMarks();
  }

  // The element of a place, if its chunk has been built.
  find({ line, name }) {
    return name ? this.lines[line]?.querySelectorAll(":scope > a")[name - 1] : this.lines[line];
  }

  elementOf(place) {
    this.build(Math.floor((place.line - 1) / this.chunkLines));
    return this.find(place);
  }

  showFold(line) {
    const element = this.lines[line];
    if (!element) return;
    element.hidden = this.isHidden[line];
    element.querySelector("button")?.setAttribute("aria-expanded", !this.folded.has(line));
  }

  // A chunk's height is stated, so that the scroll bar is right without laying any out.
  applyFolds() {
    const rows = this.chunks.map(() => 0);
    for (let line = 1, hiddenBefore = 0; line <= this.count; line++) {
      this.isHidden[line] = line < hiddenBefore;
      this.showFold(line);
      if (this.isHidden[line]) continue;
      rows[Math.floor((line - 1) / this.chunkLines)]++;
      if (this.folded.has(line)) hiddenBefore = this.foldEnds.get(line);
    }
    for (const [index, chunk] of this.chunks.entries()) {
      chunk.style.height = `calc(${rows[index]} * var(--row))`;
      chunk.hidden = !rows[index];
    }
  }

  setFolded(lines) {
    this.folded = new Set(lines);
    this.applyFolds();
  }

  // Folds or unfolds the region that a line opens, or else the innermost around it. Gives the line that opens that.
  toggleFold(line) {
    const opener = [...this.foldEnds].findLast(([start, end]) => start <= line && line <= end)?.[0];
    if (opener && !this.folded.delete(opener)) this.folded.add(opener);
    this.applyFolds();
    return opener ?? line;
  }

  // Tells whether anything had to move.
  reveal(place) {
    const { line } = place;
    const wasHidden = this.isHidden[line];
    if (wasHidden)
      this.setFolded([...this.folded].filter((start) => line <= start || this.foldEnds.get(start) <= line));
    const element = this.elementOf(place);
    // A chunk out of sight has no width, and so the pane could not scroll sideways.
    moveClass(this.element, "laid-out", [element.closest(".chunk")]);
    return bringIntoSight(this.element, element) || Boolean(wasHidden);
  }

  // The nearest line that is not folded away, after this one if the step is 1 and before it if -1.
  lineBeside(line, step) {
    let next = line + step;
    while (this.isHidden[next]) next += step;
    return next >= 1 && next <= this.count ? next : line;
  }

  // This line if it is in sight, and else the first that is.
  lineInSight(line) {
    const { top, bottom } = this.element.getBoundingClientRect();
    const isInSight = (element) => {
      const box = element?.getBoundingClientRect();
      return box?.height > 0 && box.top >= top - 1 && box.top < bottom;
    };
    return isInSight(this.lines[line]) ? line : Math.max(1, this.lines.findIndex(isInSight));
  }

  mark(current, places) {
    this.marks = { current, places };
    this.showMarks();
  }

  showMarks() {
    const { current, places } = this.marks;
    const marked = places.map((place) => this.find(place));
    moveClass(this.element, "marked", marked);
    moveClass(this.element, "current", current ? [this.find(current), this.lines[current.line]] : []);
  }
}
