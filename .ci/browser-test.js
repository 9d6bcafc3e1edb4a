// Runs at the end of the page for tests/files/inspect/view.mlir, and leaves its verdict on the body.
{
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const line = (text) => all("main > div").find((found) => found.textContent.includes(text));
  const link = (text, name) => all("a", line(text)).find((found) => found.textContent === name);
  const target = () => document.querySelector(":target");
  const isShown = (element) => element.getClientRects().length > 0;
  const centre = (box) => [box.left + box.width / 2, box.top + box.height / 2];
  const isOnScreen = (element) => element.contains(document.elementFromPoint(...centre(element.getBoundingClientRect())));
  // As a mouse does: the click goes to whatever is drawn at the element's place.
  const click = (element) => {
    element.scrollIntoView({ block: "center", inline: "center" });
    const hit = document.elementFromPoint(...centre(element.getBoundingClientRect()));
    hit.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true }));
  };
  let count = 0;
  const expect = (holds, what) => {
    if (!holds) throw new Error(what);
    count++;
  };
  try {
    expect(!window.injected && all("script").length === 2 && !all("img").length, "names stay text");
    expect(all("h2")[0].textContent.includes('</' + 'script><img src=x onerror="injected=1">'), "names are shown whole");
    expect(performance.getEntriesByType("resource").length === 0, "the page loads nothing");
    const colour = (selector) => getComputedStyle(document.querySelector(selector)).color;
    expect(new Set([".o", ".v", ".t", "main"].map(colour)).size === 4, "the text is highlighted");

    expect(all("a").every((a) => document.querySelector(a.getAttribute("href"))), "every link leads somewhere");
    click(link("spirv.IAdd", "%cst1_i32"));
    expect(target().parentNode === line("spirv.Constant 1 "), "a use leads to its definition");
    expect(link("spirv.IAdd", "%cst1_i32").matches(".marked"), "uses are marked");
    click(all("a.b", line("spirv.IAdd").nextElementSibling)[0]);
    expect(target().parentNode.nextElementSibling === line("spirv.SLessThan"), "a branch leads to its own region's block");
    click(link("spirv.mlir.addressof", "@counter"));
    expect(target().parentNode === line("spirv.GlobalVariable") && isOnScreen(target()), "a symbol scrolls into view");

    const [loop, selection] = ["spirv.mlir.loop", "spirv.mlir.selection"].map((op) => line(op).querySelector("button"));
    click(selection);
    expect(!isShown(line("spirv.mlir.break")) && isShown(line("spirv.IAdd")), "a fold hides its region alone");
    click(loop);
    expect(!isShown(line("spirv.IAdd")) && isShown(line("spirv.Store")), "an outer fold hides more");
    click(loop);
    expect(isShown(line("spirv.IAdd")) && !isShown(line("spirv.mlir.break")), "an inner fold stays");
    click(document.getElementById("fold"));
    expect(!isShown(line("spirv.Store")) && isShown(line("spirv.func")), "all functions fold");

    const [flow, data] = all("aside svg");
    const counts = (svg) => [".node", ".edge", ".back"].map((selector) => all(selector, svg).length).join();
    expect(counts(flow) === "7,8,1", `the control-flow graph has ${counts(flow)} nodes, edges and back edges`);
    expect(counts(data) === "5,4,0", `the dataflow graph has ${counts(data)} nodes, edges and back edges`);
    for (const svg of [flow, data]) {
      const boxes = all("rect", svg).map((rect) => rect.getBBox());
      const holds = (box, { x, y }, slack) =>
        x > box.x - slack && x < box.x + box.width + slack && y > box.y - slack && y < box.y + box.height + slack;
      const overlap = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
      expect(boxes.every((a) => a.width > 0 && boxes.every((b) => a === b || !overlap(a, b))), "nodes do not overlap");
      expect(all(".node", svg).every((node, index) => node.getBBox().width <= boxes[index].width + 1), "text fits its node");
      for (const edge of all(".edge", svg)) {
        const points = Array.from({ length: 101 }, (_, step) => edge.getPointAtLength((edge.getTotalLength() * step) / 100));
        expect([points[0], points[100]].every((end) => boxes.some((box) => holds(box, end, 1))), "an edge joins nodes");
        expect(points.every((point) => !boxes.some((box) => holds(box, point, -1))), "an edge crosses no node");
      }
    }
    click(all(".node", flow).find((node) => node.textContent.includes("break")));
    expect(isShown(target()) && target().nextElementSibling === line("spirv.mlir.break"), "a node unfolds its block");
    document.body.dataset.verdict = `passed ${count} checks`;
  } catch (error) {
    document.body.dataset.verdict = `failed: ${error.message}`;
  }
}
