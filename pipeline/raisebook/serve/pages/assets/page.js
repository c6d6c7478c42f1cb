// Conveniences for every page. Each page can be read without them.
"use strict";

function addCopyButton(figure) {
  const button = Object.assign(document.createElement("button"), { type: "button", textContent: "Copy" });
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(figure.querySelector("code").textContent.trimEnd() + "\n");
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = "Copy"), 1500);
  });
  figure.append(button);
}

function enableFilter(box) {
  const rows = [...document.querySelectorAll(".rows > li, .names > li")];
  const texts = rows.map((row) => (row.dataset.name ?? row.textContent).toLowerCase());
  const sections = [...document.querySelectorAll("[data-filtered]")].map((section) => [section, section.open]);
  box.hidden = false;
  box.addEventListener("input", () => {
    const words = box.value.toLowerCase().match(/\S+/g) ?? [];
    rows.forEach((row, index) => (row.hidden = !words.every((word) => texts[index].includes(word))));
    for (const [section, wasOpen] of sections) {
      section.hidden = !section.querySelector("ul > li:not([hidden])");
      section.open = wasOpen || words.length > 0;
    }
    document.querySelector(".nothing").hidden = rows.some((row) => !row.hidden);
  });
}

function followScrolling(contents) {
  const links = [...contents.querySelectorAll("a")];
  const isReached = (link) => document.querySelector(link.hash).getBoundingClientRect().top < innerHeight / 4;
  const mark = () => {
    const current = links.findLast(isReached) ?? links[0];
    for (const link of links) link.ariaCurrent = link === current ? "true" : null;
  };
  addEventListener("scroll", mark, { passive: true });
  mark();
}

if (navigator.clipboard) document.querySelectorAll(".copyable").forEach(addCopyButton);
document.querySelectorAll(".filter").forEach(enableFilter);
document.querySelectorAll(".contents").forEach(followScrolling);

// Opened from a disk, a folder's address shows its files and not its page.
if (location.protocol === "file:") {
  addEventListener("click", ({ target }) => {
    const link = target.closest("a");
    if (link?.protocol === "file:" && link.pathname.endsWith("/")) link.pathname += "index.html";
  });
}
