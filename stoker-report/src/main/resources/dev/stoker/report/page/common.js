const page = JSON.parse(document.getElementById("data").textContent);
const { findings, tests, jvms, notes } = page.report;

/** Children are only ever appended as nodes or text, so user text cannot become markup. */
function populateNode(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else node.setAttribute(name, value);
  }
  for (const child of children.flat(2)) if (child) node.append(child);
  return node;
}

const createHtml = (tag, attributes, ...children) =>
  populateNode(document.createElement(tag), attributes, children);
const createSvg = (tag, attributes, ...children) =>
  populateNode(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const numberFormat = new Intl.NumberFormat("en");
const formatNumber = (value) => numberFormat.format(value);
const formatCount = (value, noun) => `${formatNumber(value)} ${noun}${value === 1 ? "" : "s"}`;
const getMax = (values) => values.reduce((a, b) => Math.max(a, b), 0);
const formatLocation = ({ file, line }) => (line > 0 ? `${file}:${line}` : file);

function formatBytes(bytes) {
  if (bytes >= 2 ** 30) return `${+(bytes / 2 ** 30).toFixed(1)} GB`;
  if (bytes >= 2 ** 20) return `${Math.round(bytes / 2 ** 20)} MB`;
  return bytes > 0 ? `${Math.ceil(bytes / 2 ** 10)} KB` : "0";
}

function formatDuration(millis) {
  const seconds = Math.round(millis / 1000);
  if (seconds >= 3600)
    return `${Math.floor(seconds / 3600)} h ${Math.floor(seconds / 60) % 60} min`;
  if (seconds >= 60) return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
  return millis >= 1000 ? `${(millis / 1000).toFixed(1)} s` : `${millis} ms`;
}

function groupBy(items, getKey) {
  const groups = new Map();
  for (const item of items) {
    if (!groups.has(getKey(item))) groups.set(getKey(item), []);
    groups.get(getKey(item)).push(item);
  }
  return groups;
}

const findingsByTest = groupBy(findings, (finding) => finding.test);
const getTestFindings = (test) => findingsByTest.get(test.name) ?? [];

function renderDetails(summary, lines, attributes = {}) {
  const text = createHtml("pre", { tabindex: 0 }, lines.join("\n"));
  return (
    lines.length > 0 && createHtml("details", attributes, createHtml("summary", {}, summary), text)
  );
}

/** Renders items into `parent` one page at a time, so that a large report opens quickly. */
function createPagedList(parent, pageSize, render) {
  let items = [];
  const button = createHtml("button", {
    class: "more",
    click: () => showUpTo(parent.children.length + pageSize),
  });
  function showUpTo(count) {
    populateNode(parent, {}, items.slice(parent.children.length, count).map(render));
    const remainingCount = items.length - parent.children.length;
    button.hidden = remainingCount === 0;
    button.textContent = `Show ${Math.min(pageSize, remainingCount)} more of ${formatNumber(remainingCount)}`;
  }
  function setItems(newItems) {
    items = newItems;
    parent.replaceChildren();
    showUpTo(pageSize);
  }
  return { button, setItems, showUpTo };
}
