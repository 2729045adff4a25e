// Vega draws each chart when it first comes into view. The reader's choices reach it as parameters.
const LOG_ERRORS_ONLY = 1;  // Vega warns of every layer that is empty, as that of the time-outs often is
const REACH_PIXELS = 30, SAME_PLACE_PIXELS = 1, AXIS_PIXELS = 50, FINGER_PIXELS = 16;
const views = new Map();

// Only once a chart is wanted, since it is most of the page's start-up time.
function startVega() {
  if (window.vegaEmbed) return;
  const script = document.createElement("script");
  script.textContent = document.querySelector("#vega").textContent;
  document.head.append(script);
}

// The tip of the point that is nearest to the pointer, and those of any that it hides.
function tipsNear(figure, { clientX, clientY }) {
  const corner = figure.querySelector("svg .root").getScreenCTM();
  const pointer = { x: clientX - corner.e, y: clientY - corner.f };
  const apart = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
  const points = [...figure.querySelectorAll(".mark-symbol.role-mark path")].map((path) => path.__data__);
  const [nearest] = points.sort((a, b) => apart(a, pointer) - apart(b, pointer));
  if (!nearest || apart(nearest, pointer) > REACH_PIXELS) return [];
  return [...new Set(points.filter((each) => apart(each, nearest) < SAME_PLACE_PIXELS).map((each) => each.datum.tip))];
}

// A touch brings up no tooltip. Its text goes above the finger if the screen has room there, and otherwise below.
function showTapped(figure, { clientX, clientY }, text) {
  const tip = figure.querySelector(".tip"), corner = figure.getBoundingClientRect();
  Object.assign(tip, { textContent: text, hidden: !text });
  tip.style.left = "0";  // so that it is measured with all the width to wrap in
  const above = clientY - FINGER_PIXELS - tip.offsetHeight;
  const top = above > document.querySelector("nav").offsetHeight ? above : clientY + FINGER_PIXELS;
  const left = Math.min(clientX - corner.left - tip.offsetWidth / 2, corner.width - tip.offsetWidth - 1);
  Object.assign(tip.style, { top: `${top - corner.top}px`, left: `${Math.max(0, left)}px` });
}

async function embed(figure) {
  startVega();
  const options = { logLevel: LOG_ERRORS_ONLY, actions: false, renderer: "svg", ast: true, tooltip: { theme: "page" } };
  const spec = { ...dataIn(figure), background: "transparent", width: figure.clientWidth };
  const { view } = await vegaEmbed(figure.firstElementChild, spec, options);
  const pointAt = (event) => tipsNear(figure, event).join("\n") || (event.target.__data__?.datum?.tip ?? "");
  // A swipe ends with pointercancel, so only a completed tap comes here.
  figure.addEventListener("pointerup", (event) => event.pointerType !== "mouse" && showTapped(figure, event, pointAt(event)));
  if (spec.usermeta) {  // a map's areas have tooltips of their own
    const showTip = (event, text) => view.tooltip()(null, event, {}, text);
    figure.addEventListener("pointermove", (event) => event.pointerType === "mouse" && showTip(event, pointAt(event)));
    figure.addEventListener("pointerleave", (event) => showTip(event, ""));
  }
  return { view, meta: spec.usermeta, parameters: spec.params.map((each) => each.name) };
}

// Returns the colour of each name that is drawn.
async function showChart(figure, isPicked, settings) {
  await new Promise((resume) => setTimeout(resume));  // the text can be painted first
  if (!views.has(figure)) views.set(figure, embed(figure));
  const { view, meta, parameters } = await views.get(figure);
  const picked = meta?.names.filter(isPicked) ?? [];
  const shown = picked.slice(0, meta?.most);
  figure.hidden = Boolean(meta) && !shown.length;
  if (figure.hidden) return new Map();
  const columns = Math.max(1, Math.floor((figure.clientWidth - AXIS_PIXELS) / meta?.columnPixels));
  for (const [name, value] of Object.entries({ ...settings, shown, columns }))
    if (parameters.includes(name) && value !== undefined) view.signal(name, value);
  await view.width(figure.clientWidth).resize().runAsync();
  figure.querySelector(".tip").hidden = true;
  figure.querySelector(".note").textContent =
    picked.length > shown.length ? `The plot shows the first ${shown.length}. Pick fewer to see the others.` : "";
  return new Map(shown.map((name) => [name, view.scale("color")(name)]));
}
