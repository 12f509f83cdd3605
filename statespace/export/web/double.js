// Tell the second half of a double click, or of a double tap, from a new one.
// Browsers count taps in different ways, or not at all, so this goes by their time and place.

const TAPS = { milliseconds: 300, pixels: 20 }; // the most that lies between the two

/** @type {PointerEvent | undefined} */
let lastRelease;
let isSecondTap = false;

addEventListener(
  "pointerup",
  (event) => {
    isSecondTap =
      lastRelease !== undefined &&
      event.timeStamp - lastRelease.timeStamp < TAPS.milliseconds &&
      Math.hypot(event.x - lastRelease.x, event.y - lastRelease.y) < TAPS.pixels;
    lastRelease = event;
  },
  { capture: true },
);

/**
 * A click that is made with the keyboard has a `detail` of 0.
 * @param {MouseEvent} event
 */
export const isDoubleClick = ({ detail }) =>
  lastRelease?.pointerType === "touch" ? detail > 0 && isSecondTap : detail > 1;
