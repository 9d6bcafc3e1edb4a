// The selection, which ties the panes together, and the clicks and keys that change it.
//
// The URL's fragment is the selection: `#L12` is a line of the text, `#L12.3` the third name in it, and `#S0.7` row 7
// of the first source file. `#S0.7.2` is the second line of text that comes from that row.

import { byId } from "./elements.js";
import { GraphPane } from "./graph.js";
import { arrangePanes } from "./panes.js";
import { SourcePane } from "./source.js";
import { TextPane } from "./text.js";

const data = JSON.parse(byId("data").textContent);
byId("data").remove();
arrangePanes({ "text-pane": false, "graph-pane": !data.graphs.length, "source-pane": !data.files.length });
const text = new TextPane(byId("text-pane"), data);
const graph = new GraphPane(byId("graph"), byId("functions"), data);
const source = new SourcePane(byId("source"), byId("files"), data.files);

// The places in the text that Next and Previous step through, the current one among them, and a fragment for each.
let selection;

const fragmentOf = ({ line, name }) => (name ? `#L${line}.${name}` : `#L${line}`);
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

function selectRow(file, row, step = 1) {
  const found = data.files[file]?.rows[row - 1];
  if (!found?.lines[step - 1]) return undefined;
  const places = found.lines.map((line) => ({ line }));
  const status = `${data.files[file].name}:${found.number}: op ${step} of ${places.length}`;
  return { places, index: step - 1, status, fragment: (index) => `#S${file}.${row}.${index + 1}` };
}

function selectInText(line, name) {
  if (!(line >= 1 && line <= text.count)) return undefined;
  const token = text.namesOf(line)[name - 1];
  const places = token ? text.placesOf(token.entity) : [{ line }];
  const index = token ? places.findIndex((place) => place.line === line && place.name === name) : 0;
  const which = index ? `use ${index} of ${places.length - 1}` : `defined here, ${counted(places.length - 1, "use")}`;
  const status = token ? `${text.elementOf(places[index]).textContent}: ${which}` : `Line ${line}`;
  return { places, index, status, token, fragment: (index) => fragmentOf(places[index]) };
}

// Selects what a fragment names, and brings it into sight. One that names nothing clears the selection.
function select(fragment) {
  const [, pane, rest = ""] = /^#([LS])([\d.]+)$/.exec(fragment) ?? [];
  selection = (pane === "S" ? selectRow : selectInText)(...rest.split(".").map(Number));
  const place = selection?.places[selection.index];
  const hasMoved = place && text.reveal(place);
  text.mark(place, selection?.places ?? []);
  // A value's definition that is in sight moves nothing. A block always shows its node.
  graph.mark(place?.line, hasMoved || selection?.token?.kind !== "v");
  source.mark(source.origins.get(place?.line));
  byId("status").value = selection?.status ?? "";
  byId("next").disabled = byId("previous").disabled = !(selection?.places.length > 1);
}

let currentFragment = location.hash;

// `method` is `pushState` or `replaceState`.
function record(method, fragment) {
  currentFragment = fragment;
  const state = { fragment, top: text.element.scrollTop, left: text.element.scrollLeft };
  try {
    // A frame in a notebook has no URL of its own.
    history[method](state, "", location.protocol === "about:" ? undefined : fragment || undefined);
  } catch {
    // Some browsers refuse when a key is held down, and the selection matters more than its record.
  }
}

// A small step, which Back does not undo.
function move(fragment) {
  select(fragment);
  record("replaceState", fragment);
}

// A jump, after which Back returns to where it was made.
function jump(fragment, from = currentFragment) {
  if (fragment === from && from === currentFragment) return select(fragment);
  record("replaceState", fragment === from ? currentFragment : from);
  select(fragment);
  record("pushState", fragment);
}

// A name leads to its definition, and anything else to itself.
function follow(fragment) {
  const [, line, name] = /^#L(\d+)\.(\d+)$/.exec(fragment) ?? [];
  const token = name && text.namesOf(Number(line))[name - 1];
  if (token) jump(fragmentOf(text.placesOf(token.entity)[0]), fragment);
  else jump(fragment);
}

function step(by) {
  const count = selection?.places.length;
  if (count > 1) move(selection.fragment((selection.index + by + count) % count));
}

const currentPlace = () => selection?.places[selection.index] ?? { line: 0 };

function moveByLine(by) {
  const { line } = currentPlace();
  const start = text.lineInSight(line);
  const next = start === line ? text.lineBeside(line, by) : start;
  text.elementOf({ line: next }).scrollIntoView({ block: "nearest" });
  move(fragmentOf({ line: next }));
}

// Past the ends of a line, the key scrolls as it would without this.
function moveByName(by) {
  const { line, name = 0 } = currentPlace();
  if (!line || name + by < 0 || name + by > text.namesOf(line).length) return false;
  return move(fragmentOf({ line, name: name + by }));
}

function moveByRow(by) {
  const origin = source.rowBeside(by);
  return origin ? move(`#S${origin.file}.${origin.row}`) : false;
}

function moveByNode(by) {
  const line = graph.graph && graph.lineBeside(by);
  if (line) move(fragmentOf({ line }));
}

const buttons = {
  next: () => step(1),
  previous: () => step(-1),
  fold: () => text.setFolded([...text.foldEnds.keys()].filter((line) => !data.moduleLines.includes(line))),
  unfold: () => text.setFolded([]),
  "zoom-in": () => graph.graph && graph.zoom(1.25),
  "zoom-out": () => graph.graph && graph.zoom(0.8),
  fit: () => graph.graph && graph.fit(),
};

// What each key does anywhere, and in the pane of each id. One that gives false is left to the browser.
const keys = {
  anywhere: {
    n: buttons.next,
    p: buttons.previous,
    N: buttons.previous,
    "+": buttons["zoom-in"],
    "=": buttons["zoom-in"],
    "-": buttons["zoom-out"],
    0: buttons.fit,
    "]": () => moveByNode(1),
    "[": () => moveByNode(-1),
  },
  "text-pane": {
    ArrowDown: () => moveByLine(1),
    ArrowUp: () => moveByLine(-1),
    ArrowRight: () => moveByName(1),
    ArrowLeft: () => moveByName(-1),
    Home: () => jump("#L1"),
    End: () => jump(fragmentOf({ line: text.count })),
    Enter: () => follow(currentFragment),
    f: () => move(fragmentOf({ line: text.toggleFold(text.lineInSight(currentPlace().line)) })),
  },
  graph: {
    ArrowDown: () => graph.pan(0, -60),
    ArrowUp: () => graph.pan(0, 60),
    ArrowRight: () => graph.pan(-60, 0),
    ArrowLeft: () => graph.pan(60, 0),
  },
  source: { ArrowDown: () => moveByRow(1), ArrowUp: () => moveByRow(-1) },
};

addEventListener("keydown", (event) => {
  const { key, target, ctrlKey, metaKey, altKey, shiftKey } = event;
  const hasModifier = (ctrlKey || metaKey || altKey) && !event.getModifierState("AltGraph");
  if (hasModifier || (shiftKey && key.length > 1) || target.matches("select")) return;
  const pane = target === document.body ? "text-pane" : target.closest("#text-pane, #graph, #source")?.id;
  const action = keys[pane]?.[key] ?? keys.anywhere[key];
  if (action && action() !== false) event.preventDefault();
});

addEventListener("click", (event) => {
  const { target, ctrlKey, metaKey, shiftKey } = event;
  const link = target.closest("a");
  if (link && !(ctrlKey || metaKey || shiftKey)) {
    event.preventDefault();
    link.closest('[tabindex="0"]').focus({ preventScroll: true });
    follow(link.getAttribute("href"));
  } else if (target.matches(".gutter button")) text.toggleFold(Number(target.closest(".line").dataset.line));
  else buttons[target.id]?.();
});

byId("functions").addEventListener("change", ({ target }) => {
  jump(fragmentOf({ line: data.graphs[target.selectedIndex].line }));
});

function restore(state) {
  currentFragment = state?.fragment ?? location.hash;
  if (state) text.element.scrollTop = state.top;
  select(currentFragment);
  if (state) text.element.scrollTo(state.left, state.top);
}

history.scrollRestoration = "manual";
addEventListener("popstate", ({ state }) => restore(state));
if (data.graphs.length) graph.show(0);
if (location.hash) select(location.hash);
