const findingCards = createHtml("div", {});
const findingList = createPagedList(findingCards, 20, renderFindingCard);
const findingIndex = new Map(findings.map((finding, index) => [finding, index]));

function renderFindingsSection() {
  findingList.setItems(findings);
  return findings.length > 0 && [findingCards, findingList.button];
}

/** The attributes of a link to a finding, whose card may be on a page that is not yet rendered. */
function getLinkAttributes(finding) {
  const index = findingIndex.get(finding);
  return { href: `#finding-${index}`, click: () => findingList.showUpTo(index + 1) };
}

function renderFindingCard(finding) {
  const [instruction, ...snippetLines] = finding.fix.split("\n");
  const evidence = finding.evidence.map((entry) =>
    entry.source ? `${formatLocation(entry.source)}: ${entry.text}` : entry.text,
  );
  const collateral = `${formatCount(finding.collateral.length, "test")} failed only because of this`;
  const total = finding.bytes > 0 ? `, ${formatBytes(finding.bytes)} in total` : "";
  return createHtml(
    "article",
    { class: `card finding ${finding.severity}`, id: `finding-${findingIndex.get(finding)}` },
    createHtml(
      "div",
      { class: "row" },
      createHtml("span", { class: "badge" }, finding.severity),
      createHtml("h3", {}, page.titles[finding.kind]),
      createHtml("code", { class: "kind" }, finding.kind),
    ),
    createHtml("p", { class: "message" }, finding.message),
    createHtml(
      "div",
      { class: "row muted" },
      finding.test && createHtml("span", {}, "In ", createHtml("code", {}, finding.test)),
      finding.count > 1 && createHtml("strong", {}, `${formatNumber(finding.count)} times${total}`),
    ),
    finding.location && renderSourceExcerpt(finding.location),
    createHtml(
      "div",
      { class: "fix" },
      createHtml("p", {}, createHtml("strong", {}, "Fix"), instruction),
      snippetLines.length > 0 && createHtml("pre", { tabindex: 0 }, snippetLines.join("\n")),
    ),
    renderDetails("Evidence", evidence, finding.severity === "error" ? { open: "" } : {}),
    renderDetails(collateral, finding.collateral),
  );
}

function renderSourceExcerpt(location) {
  const source = page.sources[formatLocation(location)];
  const renderLine = (text, offset) => {
    const lineNumber = source.firstLine + offset;
    return createHtml(
      "span",
      { "data-line": lineNumber, class: lineNumber === location.line ? "highlighted" : "" },
      text,
    );
  };
  return createHtml(
    "figure",
    { class: "source" },
    createHtml("figcaption", {}, formatLocation(location)),
    source?.lines && createHtml("pre", { tabindex: 0 }, source.lines.map(renderLine)),
  );
}
