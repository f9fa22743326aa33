// Says why the page cannot start, where it would otherwise stay blank. It runs before the page's modules, and is served
// as it is written, in ES5, so that it works in a browser that cannot even parse them.
(function () {
  /** What the page, its lazy parts, its worker and their libraries use from 2021 on. `#` stands for `.prototype.`. */
  var BUILT_INS = [
    "AbortSignal.timeout",
    "Array#at Array#findLast Array#findLastIndex Array#toReversed Array#toSorted Array#with",
    "BigInt64Array FinalizationRegistry WeakRef queueMicrotask structuredClone",
    "CanvasRenderingContext2D#roundRect Element#replaceChildren HTMLDialogElement#showModal ResizeObserver",
    "Intl.ListFormat",
    "Iterator#drop Iterator#every Iterator#filter Iterator#find Iterator#flatMap Iterator#forEach Iterator#map",
    "Iterator#reduce Iterator#some Iterator#take Iterator#toArray Iterator.from",
    "Map#getOrInsert Map#getOrInsertComputed Map.groupBy Object.groupBy",
    "Promise.withResolvers",
    "Set#difference Set#intersection Set#isDisjointFrom Set#isSubsetOf Set#isSupersetOf Set#symmetricDifference Set#union",
    "Uint8Array#findLastIndex Uint8Array#toHex",
    "WebSocket Worker",
  ]
    .join(" ")
    .replace(/#/g, ".prototype.")
    .split(" ");
  var STYLES = ["color: color-mix(in srgb, red, blue)", "container-type: size", "height: 1dvh", "selector(:has(a))"];
  var MOST_NAMED = 6;

  var folder = location.href.replace(/[?#].*/, "").replace(/[^/]*$/, "");
  var isStarting = true;

  /** @param {string} path */
  function lacksBuiltIn(path) {
    return !path.split(".").reduce(function (owner, name) {
      return owner && owner[name];
    }, Object(window));
  }

  /** @param {string} style */
  function lacksStyle(style) {
    return !(window.CSS && CSS.supports && CSS.supports("(" + style + ")"));
  }

  /**
   * The styles are set here, since the page's own may be what failed.
   * @param {Element} parent
   * @param {string} tag
   * @param {string} style
   * @param {string} [text]
   */
  function add(parent, tag, style, text) {
    var element = document.createElement(tag);
    element.style.cssText = style;
    element.textContent = text || "";
    return parent.appendChild(element);
  }

  /**
   * Shows a message in place of the page. Without its element, the page does not start.
   * @param {string} title
   * @param {string} advice
   * @param {string} detail
   */
  function refuse(title, advice, detail) {
    var page = document.getElementById("page");
    if (!page) return;
    document.body.removeChild(page);
    var isDark = matchMedia("(prefers-color-scheme: dark)").matches;
    var colours = isDark ? "background:#0c1017;color:#e8ecf3" : "background:#eef0f3;color:#17202e";
    var screen = add(document.body, "main", "position:fixed;top:0;right:0;bottom:0;left:0;overflow:auto;" + colours);
    var box = add(screen, "div", "max-width:480px;margin:22vh auto 0;padding:24px;text-align:center");
    box.style.font = "15px/1.5 Inter, system-ui, sans-serif";
    box.setAttribute("role", "alert");
    add(box, "h1", "margin:0 0 12px;font-size:20px;font-weight:650", title);
    add(box, "p", "margin:0 0 20px", advice);
    add(box, "p", "margin:0;font-size:13px;opacity:0.7;overflow-wrap:break-word", detail);
  }

  /** @param {string} cause */
  function fail(cause) {
    var advice = "Reload the page. If that does not help, update your browser, or tell whoever runs this server.";
    if (isStarting) refuse("Muster could not start", advice, cause);
  }

  var missing = BUILT_INS.filter(lacksBuiltIn).concat(STYLES.filter(lacksStyle));
  if (missing.length > 0) {
    var more = missing.length > MOST_NAMED ? " and " + (missing.length - MOST_NAMED) + " more" : "";
    refuse(
      "Muster needs a newer browser",
      "Update this browser, or open this link in the latest Chrome, Edge, Firefox or Safari.",
      "This one lacks " + missing.slice(0, MOST_NAMED).join(", ") + more + "."
    );
  }

  // Only errors from the page's own files count, since a browser's extensions throw here too.
  addEventListener("error", function (event) {
    if ((event.filename + Object(event.error).stack).indexOf(folder) >= 0) fail(event.message);
  });
  addEventListener("unhandledrejection", function (event) {
    if (String(Object(event.reason).stack).indexOf(folder) >= 0) fail(String(event.reason));
  });
  // By now the page's script has run, if it ever will, and has taken this element away.
  addEventListener("DOMContentLoaded", function () {
    if (document.getElementById("not-loaded")) fail("The page's script did not load.");
  });
  addEventListener("muster:started", function () {
    isStarting = false;
  });
})();
