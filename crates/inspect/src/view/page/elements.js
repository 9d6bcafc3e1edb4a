// Small helpers for the document. A module's text only ever reaches it as text nodes.

export const byId = (id) => document.getElementById(id);

export const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

export function make(tag, attributes, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

export function makeShape(tag, attributes, ...children) {
  return fill(document.createElementNS(byId("graph").namespaceURI, tag), attributes, children);
}

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

// A call can take only so many arguments, and a list may be longer.
export function setChildren(parent, children) {
  const fragment = new DocumentFragment();
  for (const child of children) fragment.append(child);
  parent.replaceChildren(fragment);
}

// Takes a class from all that have it in a pane, and gives it to these elements, of which some may be missing.
export function moveClass(pane, name, elements) {
  for (const old of pane.querySelectorAll(`.${name}`)) old.classList.remove(name);
  for (const element of elements) element?.classList.add(name);
}

// Scrolls a pane only along an axis on which the element is out of sight. Tells whether it did.
export function bringIntoSight(pane, element) {
  const [outer, inner] = [pane.getBoundingClientRect(), element.getBoundingClientRect()];
  const gutter = element.closest(".line").querySelector(".gutter").offsetWidth;
  const [top, left] = [inner.top - outer.top, inner.left - outer.left];
  const isOffTopOrBottom = top < -1 || top + inner.height > pane.clientHeight + 1;
  const isOffSide = left < gutter - 1 || left + Math.min(inner.width, 100) > pane.clientWidth;
  if (isOffTopOrBottom) pane.scrollTop += top - pane.clientHeight / 3;
  const movesSideways = isOffSide && !element.matches(".line");
  if (movesSideways) pane.scrollLeft += left - (gutter + pane.clientWidth) / 2;
  return isOffTopOrBottom || movesSideways;
}
