// The controls only show, hide and swap what was worked out when the report was drawn.
for (const picker of document.querySelectorAll(".picker")) {
  const section = picker.closest("section");
  const boxes = [...picker.querySelectorAll("input")];
  const baseline = picker.querySelector("select");
  const marks = section.querySelectorAll("[data-entrant]");
  const ratios = [...section.querySelectorAll("[data-by-baseline]")].map((cell) => ({
    cell,
    texts: { ...JSON.parse(cell.dataset.byBaseline), "": cell.textContent },
  }));

  const update = () => {
    for (const mark of marks) mark.classList.toggle("unpicked", !boxes[mark.dataset.entrant].checked);
    for (const { cell, texts } of ratios) cell.textContent = texts[baseline.value];
  };
  picker.addEventListener("change", update);
  for (const button of picker.querySelectorAll("button")) {
    button.addEventListener("click", () => {
      for (const box of boxes) box.checked = button.value === "all";
      update();
    });
  }
  // Pointing at a line or its label brings it forward.
  section.addEventListener("pointerover", (event) => {
    const pointed = event.target.closest("g[data-entrant]")?.dataset.entrant;
    for (const mark of marks) mark.classList.toggle("faded", pointed !== undefined && mark.dataset.entrant !== pointed);
  });
  window.addEventListener("pageshow", update);  // a browser may restore the form on reload
}
