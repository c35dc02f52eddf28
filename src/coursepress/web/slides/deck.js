// Starts reveal.js once the slides are fitted, and shares the keys between it and the figures.

/* global coursepressFit, Reveal, RevealNotes */

(() => {
  const NOTES_STYLE = new URL("notes.css", /** @type {HTMLScriptElement} */ (document.currentScript).src).href;
  const TAKES_ARROWS = ".cp-plotly, .cp-scrolls";
  const deck = /** @type {HTMLElement} */ (document.querySelector(".slides"));
  const leaveFocus = () => /** @type {HTMLElement | null} */ (document.activeElement)?.blur();

  async function start() {
    await document.fonts.load('1em "Course Maths"').catch(() => {}); // a course without maths has no such font
    coursepressFit(deck);
    for (const [index, slide] of [...deck.children].entries()) if (index) slide.setAttribute("data-number", String(index + 1));
    for (const figure of deck.querySelectorAll(TAKES_ARROWS)) figure.setAttribute("data-prevent-swipe", "");
    await Reveal.initialize({
      width: 1280,
      height: 720,
      margin: 0.01, // reveal.js may round the scale up
      minScale: 0.05,
      maxScale: 10,
      center: false,
      display: "flex",
      transition: "none",
      hash: true,
      rtl: document.dir === "rtl",
      slideNumber: "c/t",
      showSlideNumber: "speaker",
      controlsTutorial: false,
      scrollActivationWidth: null,
      pdfSeparateFragments: false,
      pdfMaxPagesPerSlide: 1,
      keyboardCondition: (/** @type {KeyboardEvent} */ event) => !event.defaultPrevented && !(/^Arrow/.test(event.key) && deck.querySelector(".cp-scrolls:focus")),
      plugins: [RevealNotes],
    });
    Reveal.on("slidechanged", leaveFocus);
  }

  // A figure that has been clicked takes the arrow keys. A presenter's remote control sends the others.
  document.addEventListener(
    "keydown",
    (event) => {
      const control = /** @type {Element} */ (event.target).closest?.(TAKES_ARROWS);
      if (!(control && ["PageDown", "PageUp", " ", "Escape"].includes(event.key))) return;
      leaveFocus();
      if (event.key === "Escape") event.preventDefault();
    },
    { capture: true },
  );
  document.addEventListener("click", ({ target }) => {
    const button = target instanceof Element ? target.closest(".cp-cover nav button") : null;
    if (button?.matches(".cp-print")) print();
    else if (button) Reveal.triggerKey(button.getAttribute("data-key")?.charCodeAt(0));
  });
  addEventListener("beforeprint", () => {
    for (const done of deck.querySelectorAll(".cp-live .cp-wake")) /** @type {HTMLElement} */ (done).click();
  });
  // The speaker's view has none of the deck's styles, and its notes have formulas.
  addEventListener("message", ({ data, source, origin }) => {
    if (origin !== window.origin || !/"reveal-notes".*"(connected|heartbeat)"/.test(data)) return;
    const view = /** @type {Window} */ (source).document;
    if (!view.querySelector("link")) view.head.append(Object.assign(view.createElement("link"), { rel: "stylesheet", href: NOTES_STYLE }));
  });
  addEventListener("load", start); // an author's pictures have no size before that
})();
