// The address holds the whole view, as #SECTION?workload=…&baseline=…&pick=…&left=…&right=…
// Every figure was worked out when the report was drawn. This only chooses which to show.
const sections = [...document.querySelectorAll("section")];
const all = (element, selector) => [...element.querySelectorAll(selector)];
const dataIn = (element) => JSON.parse(element.querySelector(":scope > script").textContent);
const usualOption = (select) => [...select.options].find((each) => each.defaultSelected) ?? select.options[0];
let current = null, updates = 0, pendingSave;

function pickTheBaseline(section) {
  for (const box of all(section, "[name=pick]")) box.checked ||= box.value === section.querySelector("[name=baseline]").value;
}

async function readAddress() {
  clearTimeout(pendingSave);
  const [key, query] = location.hash.slice(1).split("?");
  const section = sections.find((each) => each.dataset.key === key) ?? sections[0];
  const choices = new URLSearchParams(query);
  for (const select of all(section, "select")) {
    const asked = [...select.options].find((each) => each.value === choices.get(select.name));
    select.selectedIndex = (asked ?? usualOption(select)).index;
    if (asked && select.closest(".fold")) select.closest(".fold").open = true;
  }
  for (const box of all(section, "[name=pick]"))
    box.checked = !choices.has("pick") || choices.getAll("pick").includes(box.value);
  pickTheBaseline(section);
  if (choices.has("pick")) for (const picker of all(section, ".controls details")) picker.open = true;

  for (const each of sections) each.hidden = each !== section;
  for (const link of all(document, "nav a")) link.ariaCurrent = link.hash === `#${section.dataset.key}` ? "page" : null;
  document.querySelector("nav [aria-current]").scrollIntoView({ inline: "center", block: "nearest" });
  document.title = `${section.querySelector("h1").textContent} · maskbench`;
  const sources = (choices.has("left") || choices.has("right")) && section.querySelector(".fold:has(.sources)");
  const kept = history.state?.top ?? (sources ? null : section === current ? scrollY : 0);
  const scroll = () => (kept === null ? sources.scrollIntoView() : scrollTo(0, kept));
  current = section;
  const shown = show();
  scroll();
  const reached = scrollY;
  await shown;
  if (section === current && scrollY === reached) scroll();  // the charts may have made the page longer
}

// Each entry of the browser's history keeps how far down the reader was.
function saveScrolling() {
  history.replaceState({ top: scrollY }, "");
}

function writeAddress(event) {
  // A baseline is always picked: choosing one picks it, and unpicking it gives it up.
  if (event?.target.name === "baseline") pickTheBaseline(current);
  for (const box of all(current, "[name=pick]:not(:checked)"))
    for (const select of all(current, "[name=baseline]")) if (select.value === box.value) select.value = "";
  const choices = new URLSearchParams();
  for (const select of all(current, "select"))
    if (select.selectedIndex !== usualOption(select).index) choices.set(select.name, select.value);
  const boxes = all(current, "[name=pick]");
  const picked = boxes.filter((box) => box.checked).map((box) => box.value);
  if (picked.length < boxes.length) for (const name of picked.length ? picked : [""]) choices.append("pick", name);
  history.replaceState({ top: scrollY }, "", `#${current.dataset.key}${String(choices) && "?"}${choices}`);
  show();
}

// Redraws a table with its ratios to this entrant, and returns the size that it is now for.
function showAgainst(table, asked, isPicked) {
  const versions = dataIn(table);
  const { caption, size, baseline, rows } = Object.hasOwn(versions, asked) ? versions[asked] : versions[""];
  const byName = new Map(all(table, "tbody tr").map((row) => [row.cells[0].textContent, row]));
  table.caption.textContent = caption;
  for (const row of byName.values()) row.hidden = true;
  for (const { cells, bar, without } of rows) {
    const row = byName.get(cells[0]);
    cells.forEach((text, column) => (row.cells[column].textContent = text));
    if (without && !isPicked(without[0])) row.lastElementChild.textContent = without[1];
    row.style.setProperty("--bar", `${100 * (bar ?? 0)}%`);
    row.classList.toggle("baseline", cells[0] === baseline);
    // Where ratios can only be to one that is not picked, the ranking shows that one too, and the other table nothing.
    row.hidden = size ? !isPicked(cells[0]) && cells[0] !== baseline : !(isPicked(cells[0]) && isPicked(baseline));
    table.tBodies[0].append(row);
  }
  return size;
}

// The reader's baseline, or else the first in the ranking that is picked.
function baselineFor(ranking, asked, isPicked) {
  const versions = dataIn(ranking);
  const picked = versions[""].rows.map((row) => row.cells[0]).filter(isPicked);
  return picked.includes(asked) ? asked : picked.find((name) => Object.hasOwn(versions, name)) ?? "";
}

async function show() {
  const section = current;
  const chosen = (name) => section.querySelector(`[name=${name}]`)?.value;
  const unpicked = new Set(all(section, "[name=pick]:not(:checked)").map((box) => box.value));
  const isPicked = (name) => !unpicked.has(name);
  const workload = chosen("workload"), baseline = chosen("baseline") ?? "";
  for (const group of all(section, "[data-workload]")) group.hidden = Boolean(workload) && group.dataset.workload !== workload;
  for (const row of all(section, "[data-entrants]")) row.hidden = !JSON.parse(row.dataset.entrants).every(isPicked);
  const onlyOne = (element) => element.closest(".one-or-all")?.querySelector("select").value;
  for (const option of all(section, "[data-option]")) option.hidden = option.dataset.option !== onlyOne(option);
  const table = section.querySelector("[data-workload]:not([hidden]) .ranking");
  const against = table && baselineFor(table, baseline, isPicked);
  const tables = table ? all(table.parentElement, "table:has(> script)") : [];
  const [compared] = tables.map((each) => showAgainst(each, against, isPicked));
  if (table && !all(section, "[name=pick]:checked").length) for (const row of table.tBodies[0].rows) row.hidden = true;
  for (const heading of all(section, "h2:has(+ table.prose)")) heading.hidden = !heading.nextElementSibling.querySelector("tbody tr:not([hidden])");
  for (const sources of all(section, "[open] > .sources")) showSources(sources);

  const update = ++updates;
  document.body.ariaBusy = "true";
  for (const figure of all(section, ".chart").filter((each) => !each.parentElement.closest("[hidden], .fold:not([open])"))) {
    const isDrawn = onlyOne(figure) ? (name) => name === onlyOne(figure) : isPicked;
    const colours = await showChart(figure, isDrawn, { stressed: baseline, compared });
    if (update !== updates) return;  // a later choice has taken over
    if (!table || !figure.parentElement.contains(table)) continue;
    for (const row of table.tBodies[0].rows) row.style.setProperty("--colour", colours.get(row.cells[0].textContent) ?? "");
  }
  document.body.ariaBusy = null;
}

document.addEventListener("change", writeAddress);
document.addEventListener("click", ({ target }) => {
  if (target.closest("a")) saveScrolling();
  if (target.matches(".more")) target.ariaExpanded = String(target.ariaExpanded !== "true");
  if (!target.matches(".choices button")) return;
  for (const box of all(current, "[name=pick]")) box.checked = target.value === "all";
  writeAddress();
});
for (const fold of all(document, ".fold")) fold.addEventListener("toggle", show);
let shownWidth = innerWidth;
addEventListener("resize", () => {
  if (innerWidth !== shownWidth) show();
  shownWidth = innerWidth;
});
history.scrollRestoration = "manual";
addEventListener("scroll", () => {
  clearTimeout(pendingSave);
  pendingSave = setTimeout(saveScrolling, 100);  // browsers limit how often the history may be written
});
addEventListener("hashchange", readAddress);
addEventListener("pageshow", readAddress);  // after the browser has put back what it remembers of the forms
