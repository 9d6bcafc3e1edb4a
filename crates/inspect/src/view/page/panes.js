// Which panes are shown, and how they share the window.

import { byId, clamp } from "./elements.js";

// `isEmpty` tells by its id whether a pane has nothing to show.
export function arrangePanes(isEmpty) {
  const [divider, side] = [byId("divider"), document.querySelector("aside")];
  const buttons = [...document.querySelectorAll("[data-pane]")];
  const update = () => {
    for (const button of buttons) byId(button.dataset.pane).hidden = button.ariaPressed !== "true";
    side.hidden = [...side.children].every((pane) => pane.hidden);
    divider.hidden = side.hidden || byId("text-pane").hidden;
    document.body.classList.toggle("undivided", divider.hidden);
  };
  for (const button of buttons) {
    button.hidden = isEmpty[button.dataset.pane];
    button.ariaPressed = !button.hidden;
    button.addEventListener("click", () => {
      const isLast = buttons.every((other) => other === button || other.ariaPressed !== "true");
      button.ariaPressed = isLast || button.ariaPressed !== "true";
      update();
    });
  }
  update();

  const divide = (percent) => {
    divider.ariaValueNow = clamp(percent, Number(divider.ariaValueMin), Number(divider.ariaValueMax));
    document.body.style.setProperty("--text", `${divider.ariaValueNow}fr`);
    document.body.style.setProperty("--side", `${100 - divider.ariaValueNow}fr`);
  };
  divider.addEventListener("pointerdown", (event) => {
    event.preventDefault();
    divider.setPointerCapture(event.pointerId);
  });
  divider.addEventListener("pointermove", ({ pointerId, clientX, clientY }) => {
    if (!divider.hasPointerCapture(pointerId)) return;
    const [first, last] = [byId("text-pane"), side].map((pane) => pane.getBoundingClientRect());
    const isStacked = divider.offsetWidth > divider.offsetHeight;
    divide(100 * (isStacked ? (clientY - first.top) / (last.bottom - first.top) : clientX / last.right));
  });
  divider.addEventListener("keydown", ({ key }) => {
    const step = { ArrowLeft: -5, ArrowUp: -5, ArrowRight: 5, ArrowDown: 5 }[key];
    if (step) divide(Number(divider.ariaValueNow) + step);
  });
}
