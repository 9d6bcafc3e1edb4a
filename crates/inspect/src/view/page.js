// Lines are siblings, not nested, since browsers limit how deep elements go. A fold hides those before its end.
const lines = [...document.querySelectorAll("main > div")];
const folds = [...document.querySelectorAll("main button")];
const lineOf = (element) => Number(element.closest("main > div").dataset.line);

function setFolded(buttons, isFolded) {
  for (const button of buttons) {
    button.setAttribute("aria-expanded", !isFolded);
    button.parentNode.classList.toggle("folded", isFolded);
  }
  let hiddenBefore = 0;
  lines.forEach((line, index) => {
    line.hidden = index + 1 < hiddenBefore;
    if (!line.hidden && line.classList.contains("folded")) hiddenBefore = Number(line.firstChild.dataset.end);
  });
}

// Shows a line or a definition, and marks it and its uses.
function reveal(id) {
  const target = document.getElementById(id);
  if (!target?.closest("main > div")) return;
  const line = lineOf(target);
  if (lines[line - 1].hidden) {
    setFolded(folds.filter((button) => lineOf(button) < line && line < Number(button.dataset.end)), false);
  }
  for (const old of document.querySelectorAll(".marked")) old.classList.remove("marked");
  for (const use of [target, ...document.querySelectorAll(`main a[href="#${id}"]`)]) use.classList.add("marked");
  target.scrollIntoView({ block: "nearest" });
  const heading = document.querySelector(`h2 a[href="#L${line}"]`);
  if (heading && target.classList.contains("y")) heading.scrollIntoView();
}

document.addEventListener("click", ({ target }) => {
  const link = target.closest("a");
  if (link) reveal(link.getAttribute("href").slice(1));
  else if (target.matches("main button")) setFolded([target], target.getAttribute("aria-expanded") === "true");
  else if (target.id === "unfold") setFolded(folds, false);
  else if (target.id === "fold") {
    setFolded(folds.filter((button) => !button.parentNode.querySelector(".o")?.textContent.endsWith("module")), true);
  }
});
addEventListener("hashchange", () => reveal(location.hash.slice(1)));
reveal(location.hash.slice(1));
