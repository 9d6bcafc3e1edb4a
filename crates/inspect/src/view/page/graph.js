// The pane that draws one function's graph, which can be dragged and zoomed.
//
// Of a large graph it draws only what is in or near the pane, and only outlines once that is still too much.

import { byId, clamp, makeShape, moveClass, setChildren } from "./elements.js";

// So many nodes and edges are quick to draw.
const FEW_SHAPES = 1500;
// Below this scale, text cannot be read.
const LEGIBLE = 0.8;
const MOST_SCALE = 4;
// A press that moves by fewer pixels is a click.
const SLACK = 4;

const overlaps = (a, b) => a[0] <= b[0] + b[2] && b[0] <= a[0] + a[2] && a[1] <= b[1] + b[3] && b[1] <= a[1] + a[3];
const holds = (a, b) => a[0] <= b[0] && a[1] <= b[1] && b[0] + b[2] <= a[0] + a[2] && b[1] + b[3] <= a[1] + a[3];

function boundsOf(points) {
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  return [x, y, Math.max(...xs) - x, Math.max(...ys) - y];
}

export class GraphPane {
  // `html.rs` describes the arguments. A box is [x, y, width, height].
  constructor(element, list, { graphs, rowHeight, padding }) {
    Object.assign(this, { element, list, graphs, rowHeight, padding, x: 0, y: 0, scale: 1, width: 0, height: 0 });
    const options = graphs.map(({ name }) => new Option(`@${name}`));
    setChildren(list, options);
    this.followPointers();
    const turnWheel = (event) => {
      event.preventDefault();
      const pixels = event.deltaMode ? 20 : 1;
      if (event.ctrlKey || event.metaKey) this.zoom(2 ** (-clamp(event.deltaY * pixels, -50, 50) / 100), event);
      else this.pan(-event.deltaX * pixels, -event.deltaY * pixels);
    };
    element.addEventListener("wheel", turnWheel, { passive: false });
    new ResizeObserver(() => this.measure()).observe(element);
  }

  // One pointer drags, and two pinch.
  followPointers() {
    const pointers = new Map();
    this.element.addEventListener("pointerdown", (event) => {
      if (event.button === 0) pointers.set(event.pointerId, event);
      this.isDragged = false;
    });
    addEventListener("pointermove", (event) => {
      const last = pointers.get(event.pointerId);
      const distance = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
      if (!last || (!this.isDragged && distance(event, last) < SLACK)) return;
      // From here on, the release is no click on a node.
      this.element.setPointerCapture(event.pointerId);
      this.isDragged = true;
      pointers.set(event.pointerId, event);
      const other = [...pointers.values()].find((it) => it !== event);
      if (other) this.zoom(distance(event, other) / Math.max(distance(last, other), 1), other);
      else this.pan(event.clientX - last.clientX, event.clientY - last.clientY);
    });
    for (const end of ["pointerup", "pointercancel"]) addEventListener(end, (it) => pointers.delete(it.pointerId));
  }

  measure() {
    const { width, height } = this.element.getBoundingClientRect();
    if (!width || !height) return;
    const isFirst = !this.width;
    if (width === this.width && height === this.height) return;
    this.x += (width - this.width) / 2;
    Object.assign(this, { width, height });
    if (!this.graph) return;
    if (isFirst) this.start();
    if (this.isFitted) this.fit();
    else this.pan(0, 0);
    this.reveal();
  }

  show(index) {
    if (this.graph === this.graphs[index]) return;
    this.graph = this.graphs[index];
    this.list.selectedIndex = index;
    this.node = this.drawn = undefined;
    for (const edge of this.graph.edges) edge.box ??= boundsOf(edge.points);
    if (this.width) this.start();
    else this.measure();
  }

  // All of the graph if that is legible, and else its first node.
  start() {
    if (this.scaleToFit() >= LEGIBLE) return this.fit();
    this.scale = clamp(this.width / this.graph.bounds[2], LEGIBLE, 1);
    const [x, , width] = this.scale > LEGIBLE ? this.graph.bounds : this.graph.nodes[0].box;
    this.moveTo(this.width / 2 - (x + width / 2) * this.scale, -this.graph.bounds[1] * this.scale);
  }

  scaleToFit() {
    return Math.min(this.width / this.graph.bounds[2], this.height / this.graph.bounds[3], 1);
  }

  fit() {
    this.scale = this.scaleToFit();
    const [x, y, width] = this.graph.bounds.map((length) => length * this.scale);
    this.moveTo(this.width / 2 - x - width / 2, -y);
    this.isFitted = true;
  }

  // The point under the pointer stays where it is. Without one, the marked node does if it is in sight, or the middle.
  zoom(factor, pointer) {
    const { left, top } = this.element.getBoundingClientRect();
    const box = this.graph.nodes[this.node]?.box;
    let [x, y] = [this.width / 2, this.height / 2];
    if (pointer) [x, y] = [pointer.clientX - left, pointer.clientY - top];
    else if (box && overlaps(this.sight(), box)) {
      [x, y] = [this.x + (box[0] + box[2] / 2) * this.scale, this.y + (box[1] + box[3] / 2) * this.scale];
    }
    const change = clamp(this.scale * factor, this.scaleToFit() / 2, MOST_SCALE) / this.scale;
    this.scale *= change;
    this.moveTo(x - (x - this.x) * change, y - (y - this.y) * change);
  }

  pan(right, down) {
    this.moveTo(this.x + right, this.y + down);
  }

  // The graph cannot leave the pane altogether.
  moveTo(x, y) {
    const [left, top, width, height] = this.graph.bounds.map((length) => length * this.scale);
    const kept = 40;
    this.x = clamp(x, kept - left - width, this.width - kept - left);
    this.y = clamp(y, Math.min(kept - height, 0) - top, this.height - kept - top);
    this.isFitted = false;
    byId("drawing").setAttribute("transform", `translate(${this.x} ${this.y}) scale(${this.scale})`);
    this.draw();
  }

  // The part of the graph that is in the pane, with a margin of so many panes on each side.
  sight(margin = 0) {
    const [width, height] = [this.width / this.scale, this.height / this.scale];
    const [x, y] = [-this.x / this.scale, -this.y / this.scale];
    return [x - margin * width, y - margin * height, (1 + 2 * margin) * width, (1 + 2 * margin) * height];
  }

  makeRows(rows, [x, y], attributes) {
    return rows.map((row, index) =>
      makeShape("text", { x, y: y + (index + 0.75) * this.rowHeight, ...attributes }, row),
    );
  }

  makeNode({ line, rows, box: [x, y, width, height] }, index) {
    const frame = makeShape("rect", { x, y, width, height, rx: 5 });
    const texts = this.makeRows(rows, [x + this.padding, y + this.padding], {});
    return makeShape("a", { class: "node", href: `#L${line}`, tabindex: -1, "data-node": index }, frame, ...texts);
  }

  // A click on an edge leads to its far end.
  makeEdge({ from, to, points, isBack, label, labelAt }) {
    const [d, ends] = [`M${points.join("L")}`, [from, to].map((node) => this.graph.nodes[node])];
    return makeShape(
      "a",
      { class: isBack ? "edge back" : "edge", href: `#L${ends[1].line}`, tabindex: -1, "data-ends": `${from} ${to}` },
      makeShape("title", {}, `${ends[0].rows[0]} → ${ends[1].rows[0]} ${label.join(" ")}`),
      makeShape("path", { class: "reach", d }),
      makeShape("path", { class: "stroke", d }),
      ...this.makeRows(label, labelAt, { class: "label" }),
    );
  }

  draw() {
    const { nodes, edges } = this.graph;
    const isSmall = nodes.length + edges.length <= FEW_SHAPES;
    if (this.drawn && (isSmall || (this.drawn.scale === this.scale && holds(this.drawn.area, this.sight())))) return;
    this.drawn = { area: this.sight(0.5), scale: this.scale };
    const isNear = ({ box }) => isSmall || overlaps(this.drawn.area, box);
    const [nearNodes, nearEdges] = [[...nodes.keys()].filter((index) => isNear(nodes[index])), edges.filter(isNear)];
    if (nearNodes.length <= FEW_SHAPES && (nearEdges.length <= FEW_SHAPES || this.scale >= LEGIBLE / 2)) {
      const drawnEdges = nearEdges.map((edge) => this.makeEdge(edge));
      setChildren(byId("drawing"), [...drawnEdges, ...nearNodes.map((index) => this.makeNode(nodes[index], index))]);
    } else {
      const frames = nearNodes.map((index) => nodes[index].box).map(([x, y, w, h]) => `M${x} ${y}h${w}v${h}h${-w}z`);
      const d = nearEdges.map(({ points }) => `M${points.join("L")}`).join("") + frames.join("");
      setChildren(byId("drawing"), [makeShape("path", { class: "outline", d })]);
    }
    this.showMark();
  }

  showMark() {
    const marked = this.element.querySelectorAll(`[data-node="${this.node}"], [data-ends~="${this.node}"]`);
    moveClass(this.element, "marked", marked);
  }

  reveal() {
    const box = this.graph.nodes[this.node]?.box;
    const isDrawn = !this.element.querySelector(".outline");
    if (!this.width) return;
    if (!box || (isDrawn && holds(this.sight(), box))) return this.draw();
    const [x, y, width, height] = box;
    this.scale = Math.min(Math.max(this.scale, LEGIBLE), (0.95 * this.height) / height);
    this.moveTo(this.width / 2 - (x + width / 2) * this.scale, this.height / 2 - (y + height / 2) * this.scale);
  }

  // Shows the function that a line of the text is in, and marks the node that holds the line.
  mark(line, mayMove) {
    const index = this.graphs.findIndex((graph) => graph.line <= line && line <= graph.lastLine);
    if (index >= 0) this.show(index);
    const run = this.graphs[index]?.runs.findLast(([start]) => start <= line);
    // A node of a dataflow graph is one line, and the plain constants between them have none.
    this.node = run && (!this.graph.isDataflow || run[0] === line) ? run[1] : undefined;
    if (mayMove && this.graph) this.reveal();
    this.showMark();
  }

  // The first line of the node after the marked one if the step is 1, and of the one before it if -1.
  lineBeside(step) {
    const { nodes } = this.graph;
    return nodes[this.node === undefined ? 0 : clamp(this.node + step, 0, nodes.length - 1)]?.line;
  }
}
