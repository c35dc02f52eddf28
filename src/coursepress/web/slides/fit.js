// Fits each slide by measuring it, since only this browser knows its fonts. A slide has one size,
// which reveal.js scales, so the hall, the speaker's view and the printer all get the same slides.

/* global coursepressBreaks, coursepressNarrow, coursepressWords */
/* exported coursepressFit */
var coursepressFit = (() => {
  const SIZES = [1, 0.93, 0.86, 0.8]; // of the text, in the order in which they are tried
  const PICTURES = ".cp-flow :is(.cp-frame, img:not(.cp-frame *, .twemoji, .emojione, .gemoji), video, iframe)";
  const LEAST_PICTURE = 0.7; // of the room's height
  const MOST_ENLARGED = 2.2;
  const LEAST_SCALE = 0.75; // which makes the smallest text 16 pixels

  /** @param {Element} slide @param {string} selector */
  const all = (slide, selector) => /** @type {HTMLElement[]} */ ([...slide.querySelectorAll(selector)]).filter((x) => !x.closest("aside"));
  /** @param {Element} slide */
  const flowOf = (slide) => /** @type {HTMLElement} */ (slide.querySelector(".cp-flow"));
  /** @param {Element} slide */
  const roomOf = (slide) => /** @type {Element} */ (flowOf(slide).parentElement).clientHeight;
  /** @param {Element} slide */
  const overflow = (slide) => flowOf(slide).offsetHeight - roomOf(slide);

  /** Tell content.css the picture's own size. @param {HTMLElement} picture */
  function measure(picture) {
    const own = /** @type {HTMLImageElement} */ (picture.querySelector("img") ?? picture);
    const [width, height] = [Number(own.getAttribute("width")), Number(own.getAttribute("height"))];
    const ratio = width && height ? width / height : own.naturalWidth / own.naturalHeight || 16 / 9;
    picture.style.setProperty("--cp-ratio", String(ratio));
    picture.style.setProperty("--cp-widest", `${MOST_ENLARGED * (width || own.naturalWidth || 640)}px`);
    picture.classList.add("cp-picture");
  }

  /** Give the pictures the height that the rest leaves. @param {HTMLElement} slide */
  function fitPictures(slide) {
    const pictures = all(slide, ".cp-picture");
    const least = LEAST_PICTURE * roomOf(slide);
    let height = roomOf(slide);
    slide.style.setProperty("--cp-highest", `${height}px`);
    while (pictures.length && overflow(slide) > 0 && height > least) {
      height = Math.max(least, height - Math.max(4, overflow(slide) / pictures.length));
      slide.style.setProperty("--cp-highest", `${height}px`);
    }
    return overflow(slide) <= 0;
  }

  /** A figure that is alone has its caption beside it, if that makes it larger. @param {HTMLElement} slide */
  function placeCaption(slide) {
    const [figure, other] = all(slide, ".cp-part > :not(aside)");
    const picture = figure?.querySelector(".cp-picture");
    if (other || !picture || !figure.matches("figure:has(> figcaption)")) return;
    const [below, beside] = [false, true].map((isBeside) => {
      figure.classList.toggle("cp-beside", isBeside);
      return fitPictures(slide) ? picture.clientWidth : 0;
    });
    figure.classList.toggle("cp-beside", beside > 1.05 * below);
  }

  /** @param {HTMLElement} slide @param {number} size */
  function fitsAt(slide, size) {
    slide.style.setProperty("--cp-fit", String(size));
    return fitPictures(slide);
  }

  /** Where the slide must end, if it cannot hold everything. @param {HTMLElement} slide */
  function findEnd(slide) {
    const flow = flowOf(slide);
    if (fitsAt(slide, 1)) return;
    const { bottom } = /** @type {Element} */ (flow.parentElement).getBoundingClientRect();
    const find = (/** @type {number} */ whole) => coursepressBreaks.find(flow, bottom, whole);
    // Blocks that only happen to follow each other are not squeezed to share a slide.
    const between = slide.matches(".cp-flowing") ? find(Infinity) : undefined;
    if (between?.startContainer === flow) return between;
    return SIZES.some((size) => fitsAt(slide, size)) ? undefined : find(0.9 * roomOf(slide));
  }

  /** @param {HTMLElement} slide @param {Range} end */
  function continueOnNext(slide, end) {
    const { rest, isInBlock } = coursepressBreaks.cut(flowOf(slide), end);
    const next = /** @type {HTMLElement} */ (slide.cloneNode(true));
    next.removeAttribute("id");
    flowOf(next).replaceChildren(rest);
    const title = /** @type {HTMLElement} */ (next.querySelector("h2"));
    if (isInBlock || slide.matches(".cp-together")) title.dataset.continued = coursepressWords("continued");
    else delete title.dataset.continued;
    slide.after(next);
  }

  /** What cannot be cut shrinks a little, or else scrolls. Paper cannot scroll. @param {HTMLElement} slide */
  function squeeze(slide) {
    const flow = flowOf(slide);
    const scale = Math.min(roomOf(slide) / flow.offsetHeight, flow.clientWidth / flow.scrollWidth);
    if (scale < 1) flow.style.setProperty("--cp-squeezed", String(scale));
    if (scale < LEAST_SCALE) {
      const stage = /** @type {HTMLElement} */ (flow.parentElement);
      stage.classList.add("cp-scrolls");
      stage.tabIndex = 0;
    }
  }

  /** @param {HTMLElement} slide */
  function fitTitle(slide) {
    const header = /** @type {HTMLElement} */ (slide.querySelector("header"));
    const highest = slide.matches(".cp-cover, .cp-divider") ? 480 : 100;
    for (let size = 1; size > 0.6 && header.offsetHeight > highest; ) header.style.setProperty("--cp-title", String((size -= 0.1)));
  }

  /** @param {HTMLElement} deck */
  return (deck) => {
    deck.classList.add("cp-measuring");
    all(deck, PICTURES).forEach(measure);
    coursepressNarrow(deck);
    for (let slide = /** @type {HTMLElement | null} */ (deck.firstElementChild); slide; slide = /** @type {HTMLElement} */ (slide.nextElementSibling)) {
      fitTitle(slide);
      placeCaption(slide);
      for (let end; (end = findEnd(slide)); placeCaption(slide)) continueOnNext(slide, end);
      squeeze(slide);
      // A live view is drawn at the size of its still, so that its labels grow with it.
      for (const frame of all(slide, ".cp-frame")) {
        frame.style.setProperty("--cp-enlarged", String(frame.clientWidth / Number(frame.querySelector("img")?.getAttribute("width"))));
      }
    }
    deck.classList.remove("cp-measuring");
  };
})();
