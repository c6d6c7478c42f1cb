// The server's lookup. The static site has another file here, which matches in the browser.
"use strict";

globalThis.raisebookLookups = [
  async (text, limit) => {
    const root = document.querySelector(".paste").dataset.root;
    const response = await fetch(`${root}api/search?limit=${limit}`, { method: "POST", body: text });
    if (response.status === 413) throw new Error("the text is too long; paste the end of it");
    const answer = await response.json();
    if (!response.ok) throw new Error(answer.error);
    return answer;
  },
];
