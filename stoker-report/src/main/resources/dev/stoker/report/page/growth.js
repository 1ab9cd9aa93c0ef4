function renderGrowthSection() {
  const loops = findings.filter(({ growth }) => growth.length > 0);
  const cards = createHtml("div", { class: "loops" });
  const list = createPagedList(cards, 12, renderGrowthCard);
  list.setItems(loops);
  return loops.length > 0 && [cards, list.button];
}

function renderGrowthCard(finding) {
  const { growth } = finding;
  const peak = getMax(growth) || 1;
  const formatIteration = (index) => `Iteration ${index + 1}: ${formatNumber(growth[index])}`;
  const renderBar = (value, index) =>
    createHtml("div", { style: `height:${(100 * value) / peak}%`, title: formatIteration(index) });
  const name = finding.location ? formatLocation(finding.location) : (finding.test ?? finding.kind);
  const summary = `Nodes in the uncut plan over ${formatCount(growth.length, "iteration")}, at most ${formatNumber(peak)}.`;
  return createHtml(
    "div",
    { class: "card" },
    createHtml("a", getLinkAttributes(finding), createHtml("code", {}, name)),
    createHtml("div", { class: "muted" }, summary),
    createHtml(
      "div",
      { class: growth.length > 80 ? "bars dense" : "bars", role: "img", "aria-label": summary },
      growth.map(renderBar),
    ),
    createHtml(
      "div",
      { class: "row axis-labels muted" },
      createHtml("span", {}, formatIteration(0)),
      createHtml("span", {}, formatIteration(growth.length - 1)),
    ),
  );
}
