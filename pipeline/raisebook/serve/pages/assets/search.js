// The paste box and its results. Text only ever enters the page as text nodes.
"use strict";

(() => {
  const MATCHES = 5;
  const TITLES = 30;
  const LONGEST_WORD_SEARCH = 60;
  const HOW_MATCHED = {
    pattern: "The whole message matches",
    partial: "Part of the message matches",
    fuzzy: "Similar wording",
    frame: "Found by its traceback",
    class: "Found by its class",
  };
  const VERDICTS = { passed: "Example proven", failed: "Example failed", "not-run": "Example not run" };

  const form = document.querySelector(".paste");
  const box = form.querySelector("textarea");
  const results = document.querySelector("#results");
  const root = form.dataset.root;
  const scripts = new Map();
  let newestSearch = 0;
  let typingTimer;

  function element(tag, properties, ...children) {
    const node = Object.assign(document.createElement(tag), properties);
    node.append(...children.filter(Boolean));
    return node;
  }

  // Scripts rather than fetches, which a page that is opened from a disk may not make.
  function load(name) {
    if (!scripts.has(name)) {
      const loading = new Promise((onload, reject) => {
        const onerror = () => {
          scripts.delete(name);
          reject(new Error(`${name} did not load`));
        };
        document.head.append(element("script", { src: `${root}assets/${name}`, onload, onerror }));
      });
      scripts.set(name, loading);
    }
    return scripts.get(name);
  }

  const shortened = (text, width) =>
    text.length > width ? text.slice(0, width).replace(/\s+\S*$/, "") + " …" : text;

  const withPlaceholders = (message) =>
    message.split(/(\{[^{}]+\})/).map((part, index) => (index % 2 ? element("var", {}, part) : part));

  function row(path, message, details, ...rest) {
    const link = element("a", { href: root + path }, ...withPlaceholders(shortened(message, 240)));
    return element("li", {}, link, element("small", {}, details.filter(Boolean).join(" · ")), ...rest);
  }

  function earlierWording({ message, firstSeen, lastSeen }) {
    const versions = firstSeen === lastSeen ? firstSeen : `${firstSeen} to ${lastSeen}`;
    return element("p", { className: "verdict" }, `In ${versions} it read: ${shortened(message, 240)}`);
  }

  function matchRow(match) {
    const values = match.values.flatMap(({ expression, value }) => [
      element("dt", {}, element("var", {}, `{${expression}}`)),
      element("dd", {}, shortened(value, 300)),
    ]);
    return row(
      `${match.repo}/${match.slug}/`,
      match.message,
      [
        HOW_MATCHED[match.matchType],
        match.errorClass,
        `${match.filePath}:${match.lineNumber}`,
        match.verdict && VERDICTS[match.verdict] + (match.lowered ? " (fix only lowered)" : ""),
        match.writtenFor && `Text written for ${match.writtenFor}`,
      ],
      values.length && element("dl", { className: "values" }, ...values),
      match.wording && earlierWording(match.wording),
    );
  }

  async function pagesWithWords(text) {
    if (text.length > LONGEST_WORD_SEARCH || text.includes("\n")) return [];
    await load("titles.js");
    const words = text.toLowerCase().split(/\s+/);
    const found = raisebookTitles.filter(([, kind, title]) => {
      const searched = `${kind} ${title}`.toLowerCase();
      return words.every((word) => searched.includes(word));
    });
    if (!found.length) return [];
    const closest = found.sort((a, b) => a[2].length - b[2].length).slice(0, TITLES);
    const count = found.length > TITLES ? `${TITLES} of ${found.length.toLocaleString("en")}` : found.length;
    return [
      element("h3", {}, `Pages with these words (${count})`),
      element("ul", { className: "rows" }, ...closest.map(([path, kind, title]) => row(path, title, [kind]))),
    ];
  }

  async function answerTo(text) {
    await load("lookup.js");
    const answers = await Promise.all(raisebookLookups.map((lookup) => lookup(text, MATCHES)));
    const matches = answers.flatMap((answer) => answer.matches).sort((a, b) => b.score - a.score);
    const { explanation, owner, removed } = answers.find((answer) => answer.removed) ?? answers[0];
    if (matches.length) {
      const gone = removed && `This wording was last seen in ${removed.lastSeen}. These are the closest now.`;
      const list = element("ol", { className: "rows matches" }, ...matches.slice(0, MATCHES).map(matchRow));
      return gone ? [element("p", { className: "verdict" }, gone), list] : [list];
    }
    const pages = await pagesWithWords(text.trim());
    const saysMore = owner || removed || !pages.length;
    return [...(saysMore ? [element("p", { className: "verdict" }, explanation)] : []), ...pages];
  }

  async function search() {
    clearTimeout(typingTimer);
    const thisSearch = ++newestSearch;
    const failure = (error) => [element("p", { className: "verdict failed" }, `Lookup failed: ${error.message}.`)];
    results.ariaBusy = "true";
    const nodes = box.value.trim() ? await answerTo(box.value).catch(failure) : [];
    if (thisSearch !== newestSearch) return;
    results.replaceChildren(...nodes);
    results.ariaBusy = "false";
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    search();
  });
  box.addEventListener("input", () => {
    clearTimeout(typingTimer);
    typingTimer = setTimeout(search, 150);
  });
  box.value ||= new URLSearchParams(location.search).get("q") ?? "";
  addEventListener("pageshow", () => setTimeout(search)); // Going back refills the box just after this event.
})();
