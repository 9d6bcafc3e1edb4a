// Uses the page of `spirula view` with a mouse and a keyboard. `.ci/browser-test` runs this.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import * as modules from "./modules.mjs";

const { chromium } = createRequire(import.meta.url)("playwright-core");
const folder = mkdtempSync(join(tmpdir(), "spirula-"));
// No host name resolves, so the page has to work offline.
const args = ["--disable-gpu", "--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"];
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args });
const page = await browser.newPage();
const faults = [];
page.on("pageerror", (error) => faults.push(error));
page.on("request", (request) => request.url().startsWith(pathToFileURL(folder)) || faults.push(request.url()));
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

let pages = 0;
function write(html) {
  const path = join(folder, `${pages++}.html`);
  writeFileSync(path, html);
  return pathToFileURL(path).href;
}

const view = (input) => execFileSync(process.env.SPIRULA, ["view", "-"], { input, maxBuffer: 1 << 30 });
const settle = () => page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));

function testPage(name, input, steps, [width, height] = [1200, 600]) {
  test(name, async (context) => {
    const url = write(view(input));
    await page.setViewportSize({ width, height });
    await page.goto(url);
    await settle();
    await steps(context);
    assert.deepEqual(faults.splice(0), []);
  });
}

const line = (text) => page.locator("main .line", { hasText: text });
const name = (within, text) => within.getByText(text, { exact: true });
const current = () => page.locator("main .line.current");
const markedNode = () => page.locator(".node.marked rect");
const status = () => page.locator("#status").textContent();
const scrolled = () => page.locator("main").evaluate((pane) => [pane.scrollLeft, pane.scrollTop]);
const boxOf = (selector) => page.locator(selector).first().boundingBox();
const press = async (...keys) => {
  for (const key of keys) await page.keyboard.press(key);
};

// Whether it is what a click at its middle would hit.
const isInSight = (locator) =>
  locator.evaluate((element) => {
    const { left, top, width, height } = element.getBoundingClientRect();
    const hit = document.elementFromPoint(left + Math.min(width / 2, 100), top + height / 2);
    return (element.closest(".node") ?? element).contains(hit);
  });

async function drag({ x, y }, right, down) {
  await page.mouse.move(x + 3, y + 3);
  await page.mouse.down();
  await page.mouse.move(x + 3 + right, y + 3 + down, { steps: 2 });
  await page.mouse.up();
  await settle();
}

// What is wrong with the drawing as the browser has laid it out.
const faultsOfGraph = () =>
  page.evaluate(() => {
    const all = (selector) => [...document.querySelectorAll(selector)];
    const overlap = (a, b) =>
      a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
    const boxes = all(".node rect, .label").map((shape) => shape.getBBox());
    const covered = boxes.filter((box) => boxes.some((other) => other !== box && overlap(box, other)));
    const cut = all(".node").filter((node) => node.getBBox().width > node.firstChild.getBBox().width + 1);
    const ends = all(".stroke").flatMap((edge) => [0, edge.getTotalLength()].map((at) => edge.getPointAtLength(at)));
    const sharedEnds = ends.length - new Set(ends.map(({ x, y }) => `${Math.round(x)},${Math.round(y)}`)).size;
    return [covered.length, cut.length, sharedEnds];
  });

const oddNames = readFileSync("crates/spirula/tests/files/inspect/view.mlir");

testPage("names stay text, and the text is highlighted", oddNames, async () => {
  assert.equal(await page.locator("script, img").count(), 1);
  assert.match(await page.locator("#functions").textContent(), /<\/script><img src=x onerror="injected=1">/);
  const colour = (selector) => page.$eval(selector, (element) => getComputedStyle(element).color);
  assert.equal(new Set(await Promise.all([".o", ".v", ".t", "main"].map(colour))).size, 4);
  await name(line("spirv.Branch ^bb1(").last(), "^bb1").click();
  assert.match(await current().locator("+ *").textContent(), /SLessThan/);
});

testPage("regions fold, and a node unfolds its block", oddNames, async () => {
  const shown = () => Promise.all(["mlir.break", "IAdd", "spirv.Store"].map((text) => line(text).isVisible()));
  await line("mlir.selection").getByRole("button").click();
  assert.deepEqual(await shown(), [false, true, true]);
  await line("mlir.loop").getByRole("button").click();
  assert.deepEqual(await shown(), [false, false, true]);
  await line("mlir.loop").getByRole("button").click();
  assert.deepEqual(await shown(), [false, true, true]);
  await page.click("#fold");
  assert.deepEqual([...(await shown()), await line("spirv.func").isVisible()], [false, false, false, true]);
  await page.click("#fit");
  await page.locator(".node", { hasText: "break" }).click();
  assert.ok(await isInSight(line("mlir.break")));
});

testPage("the list shows each function's graph", oddNames, async () => {
  const counts = () => Promise.all([".node", ".edge", ".back"].map((selector) => page.locator(selector).count()));
  assert.deepEqual([await counts(), await faultsOfGraph()].flat(), [7, 8, 1, 0, 0, 0]);
  await page.selectOption("#functions", "@net");
  assert.deepEqual([await counts(), await faultsOfGraph()].flat(), [5, 4, 0, 0, 0, 0]);
  assert.match(await current().textContent(), /Graph @net/);
});

testPage("Back returns to the call, and Forward to the callee", modules.calls(20), async () => {
  const call = name(line("FunctionCall"), "@callee");
  await call.scrollIntoViewIfNeeded();
  const before = await scrolled();
  await call.click();
  assert.ok(await isInSight(line("func @callee")));
  await page.goBack();
  assert.deepEqual(await scrolled(), before);
  assert.match(await current().textContent(), /FunctionCall/);
  await page.goForward();
  assert.ok(await isInSight(line("func @callee")));
});

testPage("uses are counted, and stepped through by key and by button", modules.calls(20), async () => {
  await name(line("IAdd").first(), "%arg0").first().click();
  assert.equal(await status(), "%arg0: defined here, 40 uses");
  await press("n", "n");
  await page.click("#next");
  assert.equal(await status(), "%arg0: use 3 of 40");
  await page.click("#previous");
  await press("p", "p", "p");
  assert.equal(await status(), "%arg0: use 40 of 40");
  assert.ok(await isInSight(page.locator("main a.current")));
  assert.equal(await page.locator("main .marked").count(), 41);
});

testPage("a block in the text shows its node, and a definition in sight moves nothing", modules.calls(20), async () => {
  const branch = line("spirv.BranchConditional").nth(35);
  await branch.evaluate((element) => element.scrollIntoView({ block: "center" }));
  const before = await scrolled();
  await name(branch, "^bb1").click();
  assert.deepEqual(await scrolled(), before);
  assert.ok(await isInSight(markedNode()));
  const number = await current().getAttribute("data-line");
  assert.equal(await page.locator(".node.marked text").first().textContent(), `^bb1 (line ${number})`);
});

testPage("a large graph is fitted, zoomed, dragged and given more room", modules.calls(20), async () => {
  const [pane, start] = [await boxOf("#graph"), await boxOf("#drawing")];
  assert.ok(start.height > 2 * pane.height);
  await drag(await boxOf(".node >> nth=1"), 20, -90);
  assert.equal(Math.round((await boxOf("#drawing")).y - start.y), -90);
  assert.equal(await current().count(), 0);
  await page.click("#fit");
  const fitted = await boxOf("#drawing");
  assert.ok(fitted.y >= pane.y && fitted.y + fitted.height <= pane.y + pane.height);
  await page.click("#zoom-in");
  await page.hover("#graph");
  await page.keyboard.down("Control");
  await page.mouse.wheel(0, -100);
  await page.keyboard.up("Control");
  await settle();
  assert.ok((await boxOf("#drawing")).height > 1.5 * fitted.height);
  await drag(await boxOf("#divider"), -300, 0);
  assert.ok((await boxOf("#graph")).width > pane.width + 290);
});

testPage("a large switch has every label and edge apart, and whole operands", modules.largeSwitch(117), async () => {
  const labels = (await page.locator(".label").allTextContents()).join(", ").split(", ");
  assert.equal(new Set(labels).size, 118);
  assert.deepEqual(await faultsOfGraph(), [0, 0, 0]);
  assert.match(await page.locator(".node text", { hasText: "Composite" }).textContent(), / (%cst1234567_i32, )+…$/);
});

testPage("the URL holds the selection", modules.calls(20), async () => {
  const reopen = async () => {
    const [url, before] = [page.url(), await status()];
    await page.goto("about:blank");
    await page.goto(url);
    assert.equal(await status(), before);
    assert.ok(await isInSight(page.locator("main .current").last()));
  };
  await page.getByLabel("Line 300", { exact: true }).click();
  assert.match(page.url(), /#L300$/);
  await reopen();
  await name(line("IAdd").last(), "%arg0").first().click();
  await press("p", "p");
  await reopen();
  await page.evaluate(() => location.assign("#L7"));
  await settle();
  assert.equal(await status(), "Line 7");
  await page.goto(page.url().replace(/#.*/, "#L99999.1"));
  assert.equal(await current().count(), 0);
});

testPage("the source is linked line by line", readFileSync("examples/reduce.spv"), async () => {
  const row = page.locator("#source .line", { hasText: "sums[i] += " });
  assert.equal(await row.locator("[data-number]").getAttribute("data-number"), "12");
  await row.click({ position: { x: 100, y: 5 } });
  const marked = await page.locator("main .marked").allTextContents();
  assert.deepEqual(marked, await line(/^ *[^ }].*":12:0\)|^ {6}spirv.mlir.selection/).allTextContents());
  assert.ok(await isInSight(current()));
  await line("ControlBarrier").getByLabel("Line").click();
  assert.equal(await page.locator("#source .marked").textContent(), "  barrier();");
  assert.ok(await isInSight(page.locator("#source .marked")));
});

testPage("so is that of debug instructions", modules.debugLines, async () => {
  await page.locator("#source a").click();
  assert.equal(await page.locator("#source .marked").textContent(), "  return -x; // <b>");
  assert.match(await page.locator("main .marked").textContent(), /SNegate/);
});

testPage("the keyboard reaches everything", readFileSync("examples/reduce.spv"), async () => {
  const reached = [];
  for (let count = 0; count < 15; count++) {
    await press("Tab");
    reached.push(await page.evaluate(() => document.activeElement.id));
  }
  assert.match(reached.join(" "), /fold unfold +text-pane divider functions zoom-out zoom-in fit graph files source/);
  await page.focus("#source");
  await press("ArrowDown", "ArrowDown");
  assert.match(await status(), /reduce.comp:8: op 1 of 2/);
  await page.focus("main");
  await press("ArrowRight", "ArrowRight", "Enter");
  assert.match(await current().textContent(), /addressof @gl_LocalInvocationIndex/);
  await press("]", "]");
  assert.match(await page.locator(".node.marked").textContent(), /UGreaterThan/);
  await press("f");
  assert.ok(!(await line("UGreaterThan").isVisible()));
  await page.focus("#divider");
  await press("ArrowLeft");
  assert.ok((await boxOf("main")).width < 0.56 * 1200);
});

const narrow = async () => {
  for (const control of await page.locator("header button, aside button, footer button, select, .code, #graph").all()) {
    const { x, y, width, height } = await control.boundingBox();
    assert.ok(x >= 0 && y >= 0 && x + width <= 360 && y + height <= 640 && height > 15);
  }
  await page.getByRole("button", { name: "Text" }).click();
  await page.getByRole("button", { name: "Source" }).click();
  assert.ok((await boxOf("#graph")).height > 400);
};
testPage("a narrow window holds everything", readFileSync("examples/reduce.spv"), narrow, [360, 640]);

for (const [shape, text] of [
  ["many functions", modules.manyFunctions(5000)],
  ["two long functions", modules.calls(4400)],
]) {
  testPage(`70,000 lines of ${shape} are made only where they are seen`, text, async (context) => {
    context.diagnostic(`usable after ${Math.round(await page.evaluate(() => performance.now()))} ms`);
    await press("End");
    assert.ok(Number(await current().getAttribute("data-line")) >= 70000);
    await press("ArrowUp", "ArrowUp", "ArrowUp", "ArrowRight");
    assert.ok(await isInSight(markedNode()));
    await press("Enter", "0");
    assert.ok(await isInSight(current()));
    await page.locator("main").evaluate((pane) => pane.scrollTo(0, 20 * 35000));
    await page.getByLabel("Line 35001", { exact: true }).waitFor();
    assert.ok((await page.locator("*").count()) < 30000);
  });
}

test("the page works in a notebook's frame", async () => {
  const escaped = view(modules.calls(20)).toString().replaceAll("&", "&amp;").replaceAll('"', "&quot;");
  await page.goto(write(`<iframe sandbox="allow-scripts" width="900" height="500" srcdoc="${escaped}"></iframe>`));
  const frame = page.frameLocator("iframe");
  await frame.locator("main a", { hasText: "@callee" }).last().click();
  assert.equal(await frame.locator("#status").textContent(), "@callee: defined here, 1 use");
  assert.deepEqual(faults.splice(0), []);
});
