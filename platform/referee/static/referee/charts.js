// Draws the charts that common/charts.py describes.
import { loadScript } from "./load.js";

const MARKERS = ["circle", "triangle", "rect", "rectRot", "crossRot"];
const DASHES = [[], [8, 3], [2, 2], [10, 3, 2, 3]];
const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(name).trim();
const ticksFor = (values) => (values.every(Number.isInteger) ? { precision: 0 } : {});

function dataset({ name, points, style }, index) {
  const ink = colour(`--series-${index % 5}`);
  const marked = style === "line" || style === "dots";
  return {
    type: style === "bars" ? "bar" : "line",
    label: name,
    data: points,
    faint: style === "faint",
    order: style === "faint" ? 1 : 0,
    showLine: style !== "dots",
    borderColor: style === "faint" ? colour("--series-faint") : ink,
    backgroundColor: ink,
    borderWidth: style === "faint" ? 1 : 2,
    // Marker and dash differ too, so that colour is never the only signal.
    borderDash: style === "guide" ? [5, 5] : style === "curve" ? DASHES[index % 4] : [],
    pointStyle: marked || style === "bars" ? MARKERS[index % 5] : "line",
    pointRadius: marked ? 4 : 0,
  };
}

export async function draw(canvas) {
  await loadScript("chartjs/chart.umd.min.js");
  if (Chart.getChart(canvas)) return;
  const chart = JSON.parse(canvas.dataset.chart);
  const xs = chart.series.flatMap(({ points }) => points.map(({ x }) => x));
  const ys = chart.series.flatMap(({ points }) => points.map(({ y }) => y));
  const categories = typeof xs[0] === "string";
  const axis = (text) => ({ title: { display: true, text }, grid: { color: colour("--line") } });
  Chart.defaults.color = colour("--muted");
  Chart.defaults.font.family = colour("--bs-body-font-family");
  let strong = 0;
  new Chart(canvas, {
    data: { datasets: chart.series.map((one) => dataset(one, one.style === "faint" ? 0 : strong++)) },
    options: {
      animation: false,
      maintainAspectRatio: false,
      locale: "en-US",
      scales: {
        x: {
          ...axis(chart.x_label),
          type: categories ? "category" : "linear",
          ticks: ticksFor(xs),
        },
        y: { ...axis(chart.y_label), ticks: ticksFor(ys) },
      },
      plugins: {
        legend: {
          display: chart.series.length > 1,
          labels: { usePointStyle: true, filter: (item, data) => !data.datasets[item.datasetIndex].faint },
        },
        tooltip: { callbacks: { footer: (items) => items.map(({ raw }) => raw.label).filter(Boolean) } },
      },
    },
  });
}

matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
  for (const canvas of document.querySelectorAll("canvas[data-chart]")) {
    Chart.getChart(canvas)?.destroy();
    draw(canvas);
  }
});
