const MARKER_TYPES = [
  { label: "Leak", severity: "warning", kinds: /^cache-leak$/, shape: "M0-7 7 5H-7Z" },
  { label: "Broadcast", severity: "note", kinds: /^broadcast-/, shape: "M0-8 7 0 0 8-7 0Z" },
  {
    label: "Crash",
    severity: "error",
    kinds: /^(jvm-died|heap-space|container-oom-kill|jvm-native-crash|test-fork-died)$/,
    shape: "M0-3 5-8 8-5 3 0 8 5 5 8 0 3-5 8-8 5-3 0-8-5-5-8Z",
  },
];

const heapLimits = new Map(jvms.map((jvm) => [jvm.id, jvm.heapLimit]));

/** The tests in order, grouped by JVM. A test with no heap sample repeats the previous one. */
const testsByJvm = groupBy(tests, (test) => test.jvm);
testsByJvm.delete("");
const heapPoints = [...testsByJvm.values()].flatMap((jvmTests, jvm) => {
  let heap = 0;
  return jvmTests.map((test) => {
    heap = test.heapBytes || heap;
    return { test, jvm, heap, cached: test.cachedBytes, limit: heapLimits.get(test.jvm) ?? 0 };
  });
});

const heapMarkers = heapPoints.flatMap((point, index) =>
  MARKER_TYPES.flatMap((marker) => {
    const finding = getTestFindings(point.test).find(({ kind }) => marker.kinds.test(kind));
    return finding ? [{ ...marker, finding, index }] : [];
  }),
);

function renderHeapSection() {
  if (!heapPoints.some((point) => point.heap > 0)) return null;
  const hint = "Point at the chart, or focus it and use the arrow keys, to read one test.";
  const readout = createHtml("p", { class: "readout muted", "aria-live": "polite" }, hint);
  const container = createHtml("div", {});
  let width = 0;
  new ResizeObserver(() => {
    if (width === container.clientWidth) return;
    width = container.clientWidth;
    requestAnimationFrame(() => container.replaceChildren(renderHeapChart(width, readout)));
  }).observe(container);
  return createHtml("div", { class: "card" }, renderHeapLegend(), container, readout);
}

function renderHeapLegend() {
  const renderEntry = (label, className, d) =>
    createHtml(
      "span",
      {},
      createSvg(
        "svg",
        { width: 16, height: 14, viewBox: "-8 -7 16 14" },
        createSvg("path", { class: className, d }),
      ),
      label,
    );
  return createHtml(
    "div",
    { class: "row legend muted" },
    renderEntry("Heap in use", "series heap", "M-8 0H8"),
    renderEntry("Cached", "series cached", "M-8 0H8"),
    renderEntry("Limit", "limit", "M-8 0H8"),
    MARKER_TYPES.filter((marker) => heapMarkers.some(({ label }) => label === marker.label)).map(
      (marker) => renderEntry(marker.label, `marker ${marker.severity}`, marker.shape),
    ),
  );
}

/** Drops a marker within `minGap` tests of the previous one of its type, unless it is a crash. */
function dropOverlappingMarkers(markers, minGap) {
  const lastIndexByLabel = new Map();
  return markers.filter(({ label, index }) => {
    const overlaps = label !== "Crash" && index - lastIndexByLabel.get(label) < minGap;
    return !overlaps && lastIndexByLabel.set(label, index);
  });
}

/** A miniature of the heap chart, for the metrics at the top of the page. */
function renderHeapSparkline() {
  const maxBytes = getMax(heapPoints.map((p) => Math.max(p.limit, p.heap))) || 1;
  const columnCount = Math.min(100, heapPoints.length);
  let path = "M0 100";
  for (let i = 0; i < columnCount; i++) {
    const [from, to] = [i, i + 1].map((n) => Math.floor((n * heapPoints.length) / columnCount));
    const heap = getMax(heapPoints.slice(from, to).map((point) => point.heap));
    path += `V${(100 - (100 * heap) / maxBytes).toFixed(1)}H${i + 1}`;
  }
  return createSvg(
    "svg",
    {
      class: "sparkline",
      viewBox: `0 0 ${columnCount} 100`,
      preserveAspectRatio: "none",
      "aria-hidden": true,
    },
    createSvg("path", { d: `${path}V100Z` }),
  );
}

function renderHeapChart(width, readout) {
  const [left, top, bottom] = [54, 12, width < 500 ? 190 : 250];
  const maxBytes = getMax(heapPoints.map((p) => Math.max(p.limit, p.heap, p.cached)));
  const pixelsPerTest = (width - left) / heapPoints.length;
  const x = (index) => +(left + index * pixelsPerTest).toFixed(1);
  const y = (bytes) => +(bottom - ((bottom - top) * bytes) / maxBytes).toFixed(1);

  // Tests that share a pixel are drawn as their maximum, so that no peak is lost.
  const testsPerPixel = Math.max(1, Math.floor(1 / pixelsPerTest));
  function buildStepPath(field) {
    let path = "";
    for (let i = 0; i < heapPoints.length; i += testsPerPixel) {
      const points = heapPoints.slice(i, i + testsPerPixel);
      const level = y(getMax(points.map((point) => point[field])));
      path += `${i ? "V" : `M${left} `}${level}H${x(i + points.length)}`;
    }
    return path;
  }

  const cursor = createSvg("line", { class: "cursor", y1: top, y2: bottom, visibility: "hidden" });
  let selectedIndex = -1;
  function selectTest(index) {
    selectedIndex = Math.max(0, Math.min(heapPoints.length - 1, index));
    const { test, heap, cached, limit } = heapPoints[selectedIndex];
    populateNode(
      cursor,
      { x1: x(selectedIndex + 0.5), x2: x(selectedIndex + 0.5), visibility: "visible" },
      [],
    );
    const measurements = [
      `heap ${formatBytes(heap)} of ${formatBytes(limit)}`,
      `cached ${formatBytes(cached)}`,
    ];
    const kinds = getTestFindings(test).map(({ kind }) => kind);
    readout.replaceChildren(
      createHtml("code", {}, test.name),
      createHtml("br", {}),
      [test.outcome, ...measurements, ...kinds].join(" · "),
    );
  }
  function handlePointer(event) {
    selectTest(
      Math.floor((event.clientX - chart.getBoundingClientRect().left - left) / pixelsPerTest),
    );
  }
  function handleKeyDown(event) {
    const targetIndex = {
      ArrowLeft: selectedIndex - 1,
      ArrowRight: selectedIndex + 1,
      Home: 0,
      End: Infinity,
    }[event.key];
    if (targetIndex === undefined) return;
    event.preventDefault();
    selectTest(targetIndex);
  }

  const renderGridLine = (fraction) => [
    createSvg("line", {
      class: "grid",
      x1: left,
      x2: width,
      y1: y(maxBytes * fraction),
      y2: y(maxBytes * fraction),
    }),
    createSvg(
      "text",
      { x: left - 8, y: y(maxBytes * fraction) + 4, "text-anchor": "end" },
      formatBytes(maxBytes * fraction),
    ),
  ];
  const jvmStartIndexes = heapPoints.flatMap((p, i) =>
    p.jvm === heapPoints[i - 1]?.jvm ? [] : [i],
  );
  const renderJvmLabel = (start, jvm) => {
    const end = jvmStartIndexes[jvm + 1] ?? heapPoints.length;
    const count = formatCount(end - start, "test");
    const name = jvmStartIndexes.length > 1 ? `JVM ${jvm + 1}` : `${count}, in the order they ran`;
    const availableWidth = x(end) - x(start);
    const label = jvmStartIndexes.length > 1 && availableWidth > 150 ? `${name}: ${count}` : name;
    return [
      availableWidth > 4 &&
        createSvg("line", { class: "grid", x1: x(start), x2: x(start), y1: top, y2: bottom + 20 }),
      availableWidth > 52 && createSvg("text", { x: x(start) + 6, y: bottom + 17 }, label),
    ];
  };
  const renderMarker = ({ finding, index, label, severity, shape }) => {
    const { heap, limit, test } = heapPoints[index];
    const height =
      y(label === "Crash" ? Math.max(heap, limit) : heap) - (label === "Broadcast" ? 16 : 0);
    return createSvg(
      "a",
      { ...getLinkAttributes(finding), "aria-label": `${label} in ${test.name}` },
      createSvg("path", {
        class: `marker ${severity}`,
        d: shape,
        transform: `translate(${x(index + 0.5)} ${height})`,
      }),
    );
  };

  const chart = createSvg(
    "svg",
    {
      id: "heap-chart",
      width,
      height: bottom + 22,
      tabindex: 0,
      role: "group",
      "aria-label": "Heap in use after each test, against the limit",
      pointermove: handlePointer,
      pointerdown: handlePointer,
      keydown: handleKeyDown,
    },
    [0, 0.25, 0.5, 0.75, 1].map(renderGridLine),
    jvmStartIndexes.map(renderJvmLabel),
    createSvg("path", { class: "area heap", d: `${buildStepPath("heap")}V${bottom}H${left}Z` }),
    createSvg("path", { class: "series cached", d: buildStepPath("cached") }),
    createSvg("path", { class: "series heap", d: buildStepPath("heap") }),
    createSvg("path", { class: "limit", d: buildStepPath("limit") }),
    cursor,
    dropOverlappingMarkers(heapMarkers, 28 / pixelsPerTest).map(renderMarker),
  );
  return chart;
}
