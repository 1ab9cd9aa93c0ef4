function renderMetrics() {
  const renderMetric = (label, value, detail, severity = "", chart = null) =>
    createHtml(
      "div",
      { class: `card ${severity}` },
      createHtml("dt", { class: "muted" }, label),
      createHtml("dd", {}, value, detail && createHtml("small", {}, ` ${detail}`), chart),
    );
  const failedCount = tests.filter((test) => test.outcome === "failed").length;
  const peak = heapPoints.reduce((a, b) => (b.heap > a.heap ? b : a), { heap: 0 });
  const sumField = (field) => tests.reduce((sum, test) => sum + test[field], 0);
  const limit = peak.limit && `of ${formatBytes(peak.limit)}`;
  const isNearLimit = peak.limit > 0 && peak.heap > 0.8 * peak.limit;
  return createHtml(
    "dl",
    { class: "metrics" },
    renderMetric(
      "Failed tests",
      formatNumber(failedCount),
      `of ${formatNumber(tests.length)}`,
      failedCount ? "error" : "",
    ),
    renderMetric("Time in tests", formatDuration(sumField("millis"))),
    renderMetric("Spark jobs", formatNumber(sumField("jobs"))),
    peak.heap > 0 &&
      renderMetric(
        "Peak heap",
        formatBytes(peak.heap),
        limit,
        isNearLimit ? "error" : "",
        renderHeapSparkline(),
      ),
  );
}

function renderConfigurationSection() {
  const renderCard = ({ title, heap, settings }) =>
    createHtml(
      "div",
      { class: "card" },
      createHtml("h3", {}, title),
      createHtml("p", {}, `Heap: ${heap}`),
      renderDetails(`${formatCount(settings.length, "setting")} that Stoker changed`, settings),
    );
  return page.jvmGroups.length > 0 && page.jvmGroups.map(renderCard);
}

const sections = [
  { id: "findings", link: "Findings", title: "Findings", content: renderFindingsSection() },
  { id: "heap", link: "Heap", title: "Heap after each test", content: renderHeapSection() },
  { id: "plans", link: "Plans", title: "Plan growth in loops", content: renderGrowthSection() },
  { id: "tests", link: "Tests", title: "Tests", content: renderTestsSection() },
  {
    id: "configuration",
    link: "Configuration",
    title: "Configuration",
    content: renderConfigurationSection(),
  },
].filter(({ content }) => content);

document.title = `Stoker: ${page.resultLine}`;
populateNode(document.body, {}, [
  createHtml(
    "nav",
    { class: "row" },
    createHtml("span", { class: "brand" }, "Stoker"),
    sections.map(({ id, link }) => createHtml("a", { href: `#${id}` }, link)),
  ),
  createHtml(
    "main",
    {},
    createHtml(
      "h1",
      { class: page.report.complete && findings.length === 0 ? "clean" : "" },
      page.resultLine,
    ),
    tests.length > 0 && renderMetrics(),
    notes.map((note) => createHtml("p", { class: "aside" }, note)),
    sections.map(({ id, title, content }) =>
      createHtml("section", { id }, createHtml("h2", {}, title), content),
    ),
  ),
  createHtml("footer", { class: "muted" }, `Written by Stoker ${page.version}.`),
]);
