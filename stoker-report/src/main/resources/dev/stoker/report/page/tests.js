const COLUMNS = [
  { label: "Test", field: "name", isText: true },
  { label: "Outcome", field: "outcome", isText: true },
  { label: "Time", field: "millis" },
  { label: "Jobs", field: "jobs" },
  { label: "Cached", field: "cachedBytes" },
  { label: "Heap", field: "heapBytes" },
];

function renderTestsSection() {
  if (tests.length === 0) return null;
  const body = createHtml("tbody", {});
  const rows = createPagedList(body, 25, renderTestRow);
  const count = createHtml("span", { class: "muted", id: "test-count", "aria-live": "polite" });
  const search = createHtml("input", {
    type: "search",
    placeholder: "Search name, outcome or kind",
    "aria-label": "Search tests",
    input: refreshRows,
  });
  const headerCells = COLUMNS.map((column) =>
    createHtml(
      "th",
      { scope: "col" },
      createHtml("button", { click: () => sortBy(column) }, column.label),
    ),
  );
  let sortedTests = tests;

  function sortBy(column) {
    const headerCell = headerCells[COLUMNS.indexOf(column)];
    const previousOrder = headerCell.getAttribute("aria-sort");
    const ascending = previousOrder ? previousOrder === "descending" : column.isText;
    headerCells.forEach((other) => other.removeAttribute("aria-sort"));
    headerCell.setAttribute("aria-sort", ascending ? "ascending" : "descending");
    const { field } = column;
    sortedTests = [...tests].sort(
      (a, b) => (ascending ? 1 : -1) * ((a[field] > b[field]) - (a[field] < b[field])),
    );
    refreshRows();
  }

  function refreshRows() {
    const terms = search.value.toLowerCase().split(/\s+/);
    const matching = sortedTests.filter((test) => {
      const kinds = getTestFindings(test).map(({ kind }) => kind);
      const text = `${test.name} ${test.outcome} ${kinds}`.toLowerCase();
      return terms.every((term) => text.includes(term));
    });
    count.textContent = `${formatNumber(matching.length)} of ${formatCount(tests.length, "test")}`;
    rows.setItems(matching);
  }

  sortBy(COLUMNS.find(({ field }) => field === "millis"));
  return createHtml(
    "div",
    { class: "card" },
    createHtml("div", { class: "row" }, search, count),
    createHtml(
      "div",
      { class: "scroll" },
      createHtml("table", {}, createHtml("thead", {}, createHtml("tr", {}, headerCells)), body),
    ),
    rows.button,
  );
}

function renderTestRow(test) {
  const renderBadge = (finding) =>
    createHtml(
      "a",
      { ...getLinkAttributes(finding), class: `badge ${finding.severity}` },
      finding.kind,
    );
  const metrics = [
    formatDuration(test.millis),
    formatNumber(test.jobs),
    formatBytes(test.cachedBytes),
    formatBytes(test.heapBytes),
  ];
  return createHtml(
    "tr",
    {},
    createHtml("td", {}, test.name, getTestFindings(test).slice(0, 3).map(renderBadge)),
    createHtml("td", { class: test.outcome }, test.outcome),
    metrics.map((metric) => createHtml("td", {}, metric)),
  );
}
