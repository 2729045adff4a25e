// Vega draws each chart when it first comes into view. The reader's choices reach it as parameters.
const LOG_ERRORS_ONLY = 1;  // Vega warns of every layer that is empty, as that of the time-outs often is
const views = new Map();

// Only once a chart is wanted, since it is most of the page's start-up time.
function startVega() {
  if (window.vegaEmbed) return;
  const script = document.createElement("script");
  script.textContent = document.querySelector("#vega").textContent;
  document.head.append(script);
}

async function embed(figure) {
  startVega();
  const options = { logLevel: LOG_ERRORS_ONLY, actions: false, renderer: "svg", ast: true, tooltip: { theme: "page" } };
  const spec = { ...dataIn(figure), background: "transparent", width: figure.clientWidth };
  const { view } = await vegaEmbed(figure.firstElementChild, spec, options);
  // A tap brings up no tooltip, so its text goes below the chart.
  view.addEventListener("click", (event, item) => {
    figure.querySelector("output").textContent = item?.datum?.tip ?? "";
  });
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
  const columns = Math.max(1, Math.floor(figure.clientWidth / meta?.columnPixels));
  for (const [name, value] of Object.entries({ ...settings, shown, columns }))
    if (parameters.includes(name) && value !== undefined) view.signal(name, value);
  await view.width(figure.clientWidth).resize().runAsync();
  figure.querySelector("output").textContent =
    picked.length > shown.length ? `The plot shows the first ${shown.length}. Pick variants to see others.` : "";
  return new Map(shown.map((name) => [name, view.scale("color")(name)]));
}
