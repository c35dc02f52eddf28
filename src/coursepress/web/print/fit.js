/* exported fitToPaper */

const SMALLEST_TEXT = 0.7; // of its usual size
const SHORT_LISTING = 170; // pixels, about twelve lines

/** Show the page, shrink what is wider than the column and cannot wrap, and keep short listings in one piece. */
async function fitToPaper() {
  // The page is laid out once, with its fonts: after a layout without them, a link may sit a pixel off.
  // The margins' text is left out unless its fonts are loaded, and the page itself may not use them.
  await Promise.all([...document.fonts].map((font) => font.load()));
  document.body.hidden = false;
  for (const element of document.querySelectorAll("table, .cp-maths, .cp-html")) {
    const room = element.parentElement?.clientWidth ?? Infinity;
    if (element.scrollWidth > room + 1 && element instanceof HTMLElement) {
      element.style.zoom = String((0.97 * room) / element.scrollWidth);
    }
  }
  // Printed columns stay in line, as long as that leaves them legible.
  for (const output of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".cp-output > pre"))) {
    output.style.whiteSpace = "pre";
    const scale = output.clientWidth / output.scrollWidth;
    output.style.whiteSpace = "";
    if (scale < 1 && scale > SMALLEST_TEXT) output.style.zoom = String(0.96 * scale);
  }
  const short = [...document.querySelectorAll("pre")].filter((x) => x.offsetHeight < SHORT_LISTING);
  for (const listing of short) listing.style.breakInside = "avoid";
}
