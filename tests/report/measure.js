// Helpers for the expressions that the tests evaluate in the page.
const one = (selector) => document.querySelector(selector);
const every = (selector) => [...document.querySelectorAll(selector)];
const box = (element) => element.getBoundingClientRect();
const place = (element) => element.closest("[id]").id;
const shown = (selector) => every(selector).filter((element) => element.checkVisibility());
const inView = (element) => element.checkVisibility() && box(element).bottom > 0 && box(element).top < innerHeight;

async function settled() {
  await new Promise(requestAnimationFrame);
  await document.fonts.ready;
  await new Promise(requestAnimationFrame);
}

function aim(selector) {
  one(selector).scrollIntoView({ block: "center" });
  const { x, y, width, height } = one(selector).getClientRects()[0];
  return [Math.round(x + width / 2), Math.round(y + height / 2)];
}

// Where the sign of a root must be drawn, if it is to take in the denominator.
function besideTheDenominator(selector) {
  const root = one(`${selector} msqrt:has(mfrac)`);
  root.scrollIntoView({ block: "center" });
  const fraction = root.querySelector("mfrac"), { top, height } = box(fraction.lastChild);
  return [box(root).left, top, box(fraction).left - box(root).left - 2, height].map(Math.round);
}

// For each bracket that closes on a fraction, whether it is much the lower of the two.
const shortFences = (selector) =>
  every(`${selector} mo + mfrac + mo`).filter((fence) => ")]⌉⌋".includes(fence.textContent))
    .map((fence) => box(fence).height < 0.75 * box(fence.previousSibling).height);

async function layout() {
  for (const details of every("details")) details.open = true;
  await settled();
  const lines = every(".claim, .given, .step > div, .start");
  // A font's own height may pass its line's by a few pixels.
  const spills = (element) => element.scrollHeight > element.clientHeight + 5 || element.scrollWidth > element.clientWidth + 1;
  return {
    overflow: document.documentElement.scrollWidth - document.documentElement.clientWidth,
    fractions: every("mfrac").length,
    unstacked: every("mfrac").filter(({ children: [top, bottom] }) => !(box(top).top < box(bottom).top)).map(place),
    invisible: every("math").filter((math) => !box(math).width).map(place),
    shortFences: shortFences("main"),
    formulas: lines.length,
    scrolling: lines.filter((line) => line.scrollWidth > line.clientWidth + 1).map(place),
    blank: every("img").filter((image) => !image.naturalWidth).map(place),
    clipped: every(".graph label, .graph label span").filter(spills).map((label) => label.textContent),
    loaded: performance.getEntriesByType("resource").map(({ name }) => name).filter((name) => !name.startsWith("data:")),
    complaints,
  };
}
