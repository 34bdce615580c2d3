// Draws the timeline page. Times are in microseconds. Text from the recording is only ever
// assigned to textContent or painted.
"use strict";

/**
 * @typedef {[start: number, end: number, kind: number, name: number, where: number,
 *            bytes: number, blocks: number, pageable: number]} Span
 * @typedef {{host: string, lanes: {label: string, spans: Span[]}[]}} Rank
 * @typedef {{label: string, origin: string, notes: string, tables: string, length: number,
 *            ranks: Rank[]}} Run
 * @typedef {{label: string, spans: Span[]}} Row  Its spans do not overlap.
 * @typedef {{canvas: HTMLCanvasElement, name: string, host: string, rows: Row[]}} Chart
 */

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {{title: string, runs: Run[], words: string[]}} */
const data = JSON.parse(byId("data").textContent ?? "");

const kinds = [
  { name: "range", fill: "#e4e7eb", ink: "#000" },
  { name: "CUDA call", fill: "#59636e", ink: "#fff" },
  { name: "wait for the GPU", fill: "#f0e442", ink: "#000" },
  { name: "MPI", fill: "#cc79a7", ink: "#000" },
  { name: "kernel", fill: "#009e73", ink: "#000" },
  { name: "upload", fill: "#0072b2", ink: "#fff" },
  { name: "download", fill: "#e69f00", ink: "#000" },
  { name: "other copy", fill: "#56b4e9", ink: "#000" },
];
const margin = 130;
const rowHeight = 22;
const mostRows = 16;
const whole = Math.max(...data.runs.map((run) => run.length), 1) * 1.01;
const view = { from: 0, length: whole };
const axis = /** @type {HTMLCanvasElement} */ (byId("axis"));

/** @type {Chart[]} */
const charts = [];

const pixelsPerUnit = () => Math.max(axis.clientWidth - margin, 1) / view.length;

/** @param {number} x  In the window. */
const timeAt = (x) => view.from + (x - axis.getBoundingClientRect().left - margin) / pixelsPerUnit();

/** @param {number} time @param {number} [step]  The smallest difference to show. */
function inUnits(time, step = time / 100) {
  const [size, unit] = time >= 1e6 ? [1e6, "s"] : time >= 1e3 ? [1e3, "ms"] : [1, "µs"];
  const digits = Math.ceil(-Math.log10(Math.max(step, 1e-3) / size) - 1e-9);
  return `${(time / size).toFixed(Math.max(digits, 0))} ${unit}`;
}

/**
 * A span goes below those that it overlaps.
 * @param {{label: string, spans: Span[]}} lane
 */
function rowsOf(lane) {
  /** @type {Row[]} */
  const rows = [];
  for (const span of lane.spans) {
    let row = rows.find(({ spans }) => spans[spans.length - 1][1] <= span[0]);
    if (!row && rows.length < mostRows) rows.push((row = { label: rows.length ? "" : lane.label, spans: [] }));
    (row ?? rows[mostRows - 1]).spans.push(span);
  }
  return rows;
}

/**
 * The first span from `low` on that ends after `time`.
 * @param {Span[]} spans @param {number} time
 */
function firstAfter(spans, time, low = 0) {
  for (let high = spans.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (spans[middle][1] > time) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** @param {HTMLCanvasElement} canvas @param {number} height */
function cleared(canvas, height) {
  canvas.style.height = `${height}px`;
  canvas.width = axis.clientWidth * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "12px system-ui, sans-serif";
  pen.textBaseline = "middle";
  return pen;
}

/**
 * At most one span is drawn for each pixel, however many there are.
 * @param {CanvasRenderingContext2D} pen @param {Span[]} spans @param {number} top
 */
function drawRow(pen, spans, top) {
  const scale = pixelsPerUnit();
  const until = view.from + view.length;
  for (let at = firstAfter(spans, view.from); at < spans.length && spans[at][0] < until; ) {
    const [start, end, kind, name] = spans[at];
    const left = (Math.max(start, view.from) - view.from) * scale;
    const width = Math.max((Math.min(end, until) - view.from) * scale - left, 1);
    pen.fillStyle = kinds[kind].fill;
    pen.fillRect(margin + left, top + 2, width > 4 ? width - 1 : width, rowHeight - 3);
    if (width > 30) {
      let text = data.words[name];
      for (let kept = Math.floor(width / 5); pen.measureText(text).width > width - 6; kept--)
        text = `${data.words[name].slice(0, kept)}…`;
      pen.fillStyle = kinds[kind].ink;
      pen.fillText(text, margin + left + 3, top + rowHeight / 2 + 1);
    }
    at = firstAfter(spans, view.from + (left + width) / scale, at + 1);
  }
}

function drawAxis() {
  const pen = cleared(axis, 26);
  const least = 110 / pixelsPerUnit();
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
  for (let tick = Math.ceil(view.from / step); tick * step < view.from + view.length; tick++) {
    const x = margin + (tick * step - view.from) * pixelsPerUnit();
    pen.fillRect(x, 10, 1, 16);
    pen.fillText(tick ? inUnits(tick * step, step) : "0", x + 4, 16);
  }
}

function draw() {
  drawAxis();
  for (const { canvas, name, rows } of charts) {
    const pen = cleared(canvas, rows.length * rowHeight + 4);
    pen.fillText(name, 0, rowHeight / 2 + 1);
    rows.forEach(({ label, spans }, number) => {
      pen.fillStyle = "#000";
      pen.fillText(label, 60, (number + 0.5) * rowHeight + 1);
      drawRow(pen, spans, number * rowHeight);
    });
  }
}

/** @param {number} from @param {number} length */
function show(from, length) {
  view.length = length;
  view.from = Math.max(0, Math.min(from, whole - length));
  byId("tip").hidden = true;
  draw();
}

/** @param {number} factor */
function zoom(factor, around = view.from + view.length / 2) {
  const length = Math.max(0.1, Math.min(view.length / factor, whole));
  show(around - ((around - view.from) * length) / view.length, length);
}

/** @param {Span} span @param {Chart} chart */
function details([start, end, kind, name, where, bytes, blocks, pageable], chart) {
  const rate = kinds[kind].name === "MPI" || end <= start ? "" : `, ${(bytes / (end - start) / 1e3).toFixed(1)} GB/s`;
  return [
    data.words[name],
    `${kinds[kind].name}, ${inUnits(end - start)}, from ${inUnits(start, view.length / 1000)}`,
    bytes && `${bytes.toLocaleString("en")} bytes${rate}${pageable ? ", pageable" : ""}`,
    blocks && `blocks: ${blocks.toLocaleString("en")}`,
    data.words[where],
    `${chart.name} on ${chart.host}`,
  ].filter(Boolean).join("\n");
}

/** @param {Chart} chart @param {MouseEvent} pointer */
function point(chart, pointer) {
  const tip = byId("tip");
  const number = Math.floor((pointer.clientY - chart.canvas.getBoundingClientRect().top) / rowHeight);
  const spans = chart.rows[number]?.spans ?? [];
  const time = timeAt(pointer.clientX);
  const reach = 2 / pixelsPerUnit();
  const span = [time, time - reach]
    .map((after) => spans[firstAfter(spans, after)])
    .find((near) => near && near[0] <= time + reach);
  tip.hidden = !span || time < view.from;
  if (!span) return;
  tip.textContent = details(span, chart);
  tip.style.left = `${Math.max(0, Math.min(pointer.clientX + 12, axis.clientWidth - tip.offsetWidth))}px`;
  const below = pointer.clientY + 16;
  tip.style.top = `${below + tip.offsetHeight < innerHeight ? below : below - 24 - tip.offsetHeight}px`;
}

/** @param {Chart} chart */
function listen(chart) {
  const canvas = chart.canvas;
  let held = 0;
  canvas.onpointerdown = (pointer) => {
    held = timeAt(pointer.clientX);
    point(chart, pointer);
  };
  canvas.onpointermove = (pointer) =>
    pointer.buttons ? show(view.from + held - timeAt(pointer.clientX), view.length) : point(chart, pointer);
  canvas.onpointerenter = (pointer) => (held = timeAt(pointer.clientX));
  canvas.onmouseleave = () => (byId("tip").hidden = true);
  canvas.onwheel = (wheel) => {
    const time = timeAt(wheel.clientX);
    if (time < view.from) return; // over the labels, the page scrolls
    wheel.preventDefault();
    if (Math.abs(wheel.deltaX) > Math.abs(wheel.deltaY)) show(view.from + wheel.deltaX / pixelsPerUnit(), view.length);
    else zoom(1.004 ** -Math.max(-100, Math.min(wheel.deltaY, 100)), time);
  };
}

/** @param {HTMLElement} parent @param {string} tag */
function add(parent, tag, text = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.textContent = text;
  return element;
}

/** @param {Run} run */
function addRun(run) {
  const section = add(byId("runs"), "section");
  add(add(section, "h2", `${run.label} `), "small", run.origin);
  add(section, "p", run.notes).className = "notes";
  run.ranks.forEach(({ host, lanes }, number) => {
    const canvas = /** @type {HTMLCanvasElement} */ (add(section, "canvas", `The lanes of rank ${number}`));
    const chart = { canvas, name: `rank ${number}`, host, rows: lanes.flatMap(rowsOf) };
    charts.push(chart);
    listen(chart);
  });
  const tables = add(section, "details");
  add(tables, "summary", "Overlap and flat profile");
  add(tables, "pre", run.tables);
}

document.title = byId("title").textContent = data.title;
for (const { name, fill, ink } of kinds)
  Object.assign(add(byId("legend"), "span", name).style, { background: fill, color: ink });
data.runs.forEach(addRun);
byId("in").onclick = () => zoom(2);
byId("out").onclick = () => zoom(0.5);
byId("whole").onclick = () => show(0, whole);
document.onkeydown = ({ key, altKey }) => {
  const steps = ["ArrowLeft", "", "ArrowRight"].indexOf(key) - 1;
  if (Math.abs(steps) === 1 && !altKey) show(view.from + (steps * view.length) / 5, view.length);
};
draw();
new ResizeObserver(draw).observe(byId("title"));
