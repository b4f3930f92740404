// What happens in the browser alone: going to an address or a moment, searching a table, and formatting its cells.
(() => {
  const language = () => (document.getElementById("frame")?.lang === "tr" ? "tr-TR" : "en-GB");
  const setProps = (id, props) => window.dash_clientside.set_props(id, props);
  const triggered = () => window.dash_clientside.callback_context.triggered;
  const formats = new Map();
  let shownPath, markedSecond;

  function format(value, options) {
    if (value == null) return "–";
    const key = JSON.stringify(options);
    if (!formats.has(key)) formats.set(key, new Intl.NumberFormat(language(), options));
    return formats.get(key).format(value).replace("-", "−");
  }

  // "COCUK" finds "Çocuk", and "kizgin" finds "kızgın".
  const fold = (text) => String(text ?? "").normalize("NFD").replace(/\p{M}/gu, "").toUpperCase();
  const formatNumber = (value, digits) => format(value, { minimumFractionDigits: digits, maximumFractionDigits: digits });

  function changedAddress(changes) {
    const url = new URL(location.href);
    for (const [name, value] of Object.entries(changes)) {
      if (value === null || value === "") url.searchParams.delete(name);
      else url.searchParams.set(name, value);
    }
    return url.pathname + url.search;
  }

  function showInTranscript(seconds) {
    if (!document.querySelector(".table.transcript .ag-row")) return;
    const api = window.dash_ag_grid.getApi({ part: "grid", table: "transcript" });
    let said;
    api.forEachNodeAfterFilterAndSort((row) => {
      if (row.data.go != null && row.data.go <= seconds + 0.01) said = row;
    });
    if (!said || said.isSelected()) return;
    said.setSelected(true, true);
    api.ensureNodeVisible(said, "middle");
  }

  function mark(seconds) {
    markedSecond = Math.floor(seconds);
    const timeline = document.querySelector(".timeline .js-plotly-plot");
    const marker = { "shapes[0].x0": seconds, "shapes[0].x1": seconds, "shapes[0].visible": true };
    if (timeline) window.Plotly.relayout(timeline, marker);
    showInTranscript(seconds);
  }

  function seek(seconds) {
    seconds = Math.max(0, Math.round(seconds * 100) / 100);
    history.replaceState(null, "", changedAddress({ t: seconds }));
    const screen = document.getElementById("screen");
    screen?.querySelector("video")?.pause();
    mark(seconds);
    if (!screen) return;
    setProps("moment", { data: seconds });
    screen.classList.remove("failed");
    screen.scrollIntoView({ block: "nearest", behavior: "smooth" });
  }

  function followVideo({ target }) {
    const seconds = Number(target.dataset.zero) + target.currentTime;
    if (target.closest("#screen") && !target.paused && Math.floor(seconds) !== markedSecond) mark(seconds);
  }

  function go(target) {
    if (typeof target === "number") seek(target);
    else if (typeof target === "string") setProps("location", { href: target });
  }

  const hex = (text) => Array.from(new TextEncoder().encode(text), (byte) => byte.toString(16).padStart(2, "0")).join("");

  window.dash_clientside = {
    ...window.dash_clientside,
    playlens: {
      pick(values, ids) {
        const place = ids.findIndex((id, n) => hex(values[n] ?? "") !== id.drawn);
        if (place < 0) return;
        const { parameter, clears } = ids[place];
        const halfTypedYear = ["from", "to"].includes(parameter) && values[place]?.startsWith("0");
        const cleared = Object.fromEntries(clears.split(" ").map((name) => [name, null]));
        if (!halfTypedYear) go(changedAddress({ ...cleared, [parameter]: values[place] ?? null }));
      },
      clickChart() {
        const click = triggered().length === 1 && triggered()[0].value;
        if (!click) return;
        const point = click.points?.[0];
        const onTimeline = triggered()[0].prop_id.includes('"timeline"');
        go(onTimeline ? (point?.x ?? click.xvals?.[0]) : point?.customdata);
      },
      search(query, gridId) {
        window.dash_ag_grid.getApiAsync(gridId).then((api) => api.setGridOption("quickFilterText", fold(query)));
      },
      arrive() {
        document.documentElement.lang = document.getElementById("frame").lang;
        if (location.pathname !== shownPath) scrollTo(0, 0);
        shownPath = location.pathname;
        // The menu keeps to the child who is being looked at.
        const asked = new URLSearchParams(location.search);
        const child = asked.get("session")?.replace(/-\d+$/, "") ?? asked.get("child");
        for (const path of child ? ["/child", "/play"] : []) {
          setProps(`to${path}`, { href: `${path}?${new URLSearchParams({ child })}` });
        }
        for (const link of document.querySelectorAll("nav a")) {
          link.ariaCurrent = link.pathname === location.pathname ? "page" : null;
        }
      },
    },
  };

  window.dashAgGridFunctions = {
    fold,
    formatNumber,
    formatShare: (value) => format(value, { style: "percent" }),
    formatP: (value) => (value != null && value < 0.001 ? `< ${formatNumber(0.001, 3)}` : formatNumber(value, 3)),
    formatClock(seconds) {
      const whole = Math.max(0, Math.round(seconds));
      return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
    },
    formatDay: (day) => (day && language() === "tr-TR" ? day.split("-").reverse().join(".") : (day ?? "–")),
    follow({ data, event }) {
      const selecting = !window.getSelection().isCollapsed;
      if (event.type === "keydown" ? event.key === "Enter" : !selecting) go(data.go);
    },
  };

  const draw = (...element) => window.React.createElement(...element);

  window.dashAgGridComponentFunctions = {
    // The estimate with its interval and the clinicians' score, from 0 to 5.
    Score({ data: { predicted, lower, upper, score, beats_baseline: beats }, trusted, untrusted }) {
      const [x, stroke] = [(value) => 6 + 40 * value, beats ? trusted : untrusted];
      const estimated = predicted != null;
      return draw(
        "svg",
        { className: "score", width: 212, height: 20, "aria-hidden": true },
        draw("path", { d: `M6 10H206${[0, 1, 2, 3, 4, 5].map((n) => `M${x(n)} 7v6`).join("")}`, stroke: "var(--edge)" }),
        estimated && draw("path", { d: `M${x(lower)} 10H${x(upper)}`, stroke, strokeWidth: 10, opacity: 0.25 }),
        estimated && draw("circle", { cx: x(predicted), cy: 10, r: 4.5, stroke, fill: beats ? stroke : "#fff" }),
        score != null && draw("path", { d: `M${x(score)} 4l6 6-6 6-6-6z`, fill: "var(--ink)" }),
      );
    },
    // The first score, the mean, and each session's score with the least-squares line, from 0 to 5.
    Trend({ data, scale, colour, words }) {
      const [xs, ys, mean, change] = ["x", "y", "mean", "change"].map((part) => data[`${scale}_${part}`]);
      if (!xs) return "–";
      const length = xs.at(-1) - xs[0] || 1;
      const place = (x, y) => `${2 + (50 * (x - xs[0])) / length},${34 - 6.4 * y}`;
      const middle = xs.reduce((sum, x) => sum + x) / xs.length;
      const fitted = [xs[0], xs.at(-1)].map((x) => place(x, mean + (change * (x - middle)) / length));
      return draw(
        "span",
        { className: "trend", style: { color: colour } },
        draw(
          "span",
          null,
          draw("small", null, words[0]),
          formatNumber(ys[0], 1),
          draw("small", null, words[1]),
          draw("b", null, formatNumber(mean, 1)),
        ),
        draw(
          "svg",
          { width: 54, height: 36, "aria-hidden": true },
          draw("polyline", { points: xs.map((x, n) => place(x, ys[n])).join(" "), opacity: 0.35 }),
          draw("polyline", { points: fitted.join(" "), strokeWidth: 2 }),
        ),
      );
    },
  };

  document.addEventListener("click", ({ target }) => {
    const button = target.closest?.("button");
    if (button?.matches(".seek")) seek(Number(button.value));
    if (button?.matches(".decide")) setProps("decision", { data: { ...JSON.parse(button.value), at: Date.now() } });
    if (button?.matches(".language")) {
      document.cookie = `playlens-language=${button.lang}; path=/; max-age=31536000; samesite=lax`;
      location.reload();
    }
  });
  // Dash puts the caret back after each change, which a date field refuses with an error.
  document.addEventListener("focusin", ({ target }) => {
    if (target.type === "date") target.setSelectionRange = () => {};
  });
  document.addEventListener("timeupdate", followVideo, true);
  document.addEventListener("error", ({ target }) => target.closest?.("#screen")?.classList.add("failed"), true);

  // A cookie holds the token now, and an address gets copied.
  history.replaceState(null, "", changedAddress({ token: null }));
})();
