"use strict";

const container = document.getElementById("chart");
if (container) {
  const language = document.documentElement.lang;
  const createColorGetter = (cssVariable, alpha = "") => () => getComputedStyle(container).getPropertyValue(cssVariable).trim() + alpha;
  const formatUtcTime = (epochSeconds, format) =>
    new Date(epochSeconds * 1000).toLocaleString(language, { timeZone: "UTC", hourCycle: "h23", ...format });
  const dateFormat = { month: "short", day: "numeric" };
  const timeFormat = { hour: "2-digit", minute: "2-digit" };
  const axisDefaults = { stroke: createColorGetter("--muted"), font: "12px system-ui, sans-serif", ticks: { show: false } };
  const createSeries = (label, cssVariable, options) => ({
    label,
    stroke: createColorGetter(cssVariable),
    width: 2,
    points: { show: false },
    value: (chart, count) => (count === null ? "" : count.toLocaleString(language)),
    ...options,
  });
  const getChartSize = () => ({ width: container.clientWidth, height: 210 });

  const chart = new uPlot(
    {
      ...getChartSize(),
      tzDate: (epochSeconds) => uPlot.tzDate(new Date(epochSeconds * 1000), "Etc/UTC"),
      scales: { y: { range: (chart, min, max) => [0, Math.max(4, max * 1.1)] } },
      axes: [
        {
          ...axisDefaults,
          size: 30,
          space: 70,
          grid: { show: false },
          values: (chart, times) => times.map((time) => formatUtcTime(time, time % 86400 === 0 ? dateFormat : timeFormat)),
        },
        { ...axisDefaults, size: 60, grid: { stroke: createColorGetter("--border"), width: 1 } },
      ],
      series: [
        { label: container.dataset.time, value: (chart, time) => (time === null ? "" : formatUtcTime(time, { ...dateFormat, ...timeFormat })) },
        createSeries(container.dataset.received, "--accent", { fill: createColorGetter("--accent", "1c") }),
        createSeries(container.dataset.done, "--success", { dash: [5, 4] }),
        createSeries(container.dataset.failed, "--error"),
      ],
    },
    JSON.parse(container.dataset.series),
    container,
  );
  new ResizeObserver(() => chart.setSize(getChartSize())).observe(container);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => chart.redraw());
}
