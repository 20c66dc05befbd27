// The page can be read without this. It adds the filter and the graph's highlights, and unfolds what a link leads to.
"use strict";
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const nav = document.querySelector("nav");
const items = new Map(all("[data-names]", nav).map((item) => [item.firstChild.hash.slice(1), item]));

function unfold(hash) {
  const target = document.getElementById(hash.slice(1));
  if (!target) return;
  const around = target.closest("details:not([open])");
  for (const fold of [around, ...all(":scope > :is(.proof, .meaning)", target)]) if (fold) fold.open = true;
  if (around) target.scrollIntoView();
}

function followLinks() {
  // A click on the link to where one already is changes no address.
  addEventListener("click", ({ target }) => {
    const link = target.closest("a[href^='#']");
    if (!link) return;
    nav.togglePopover?.(false);
    unfold(link.hash);
  });
  addEventListener("hashchange", () => unfold(location.hash));
  unfold(location.hash);
}

function filterContents() {
  const form = nav.querySelector("form"), [box, count] = form.elements, entries = [...items.values()];
  // Case, accents, dashes, quotes and underscores make no difference.
  const words = (text) => text.normalize("NFKD").toLowerCase().replace(/[\p{M}'’‘"“”]/gu, "").match(/[\p{L}\p{N}]+(\.\d+)*/gu) ?? [];
  const names = (item) => `${item.textContent} ${item.dataset.names}`;
  const matching = (text) => entries.filter((item) => words(box.value).every((word) => words(text(item)).join(" ").includes(word)));
  let found = [];
  function filter() {
    const asked = box.value.trim() !== "";
    found = words(box.value).length ? matching(names) : [];
    if (words(box.value).length && !found.length) found = matching((item) => `${names(item)} ${item.dataset.about}`);
    for (const item of entries) item.hidden = asked ? !found.includes(item) : item.classList.contains("minor");
    for (const group of all(":scope > ul > li", nav)) group.hidden = asked && !group.querySelector("li:not([hidden])");
    count.value = asked ? `${found.length} of ${entries.length} match` : "";
  }
  box.addEventListener("input", filter);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const exact = ({ firstChild: link }) => [link.text, link.title].some((text) => `${words(text)}` === `${words(box.value)}`);
    (found.find(exact) ?? found[0])?.firstChild.click();
  });
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === box || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    if (!nav.getClientRects().length) nav.showPopover();
    box.focus();
    box.select();
  });
  form.hidden = false;
}

function highlightGraph() {
  const graph = document.querySelector(".graph"), panel = document.querySelector(".chosen");
  if (!graph) return;
  const [summary, list] = all("p", panel), radios = all("input", graph);
  const link = (anchor) => items.get(anchor).firstChild.cloneNode(true);
  function choose(anchor) {
    // A set's loop also visits what is added during it.
    const lit = new Set(anchor ? [anchor] : []);
    for (const each of lit) for (const used of document.getElementById(each).dataset.uses.match(/\S+/g) ?? []) lit.add(used);
    for (const part of all("[data-for]", graph)) part.classList.toggle("lit", lit.has(part.dataset.for));
    for (const radio of radios) radio.checked = radio.value === anchor;
    panel.hidden = !anchor;
    if (!anchor) return;
    const grounds = [...lit].slice(1), shown = all("div.lit", graph).length - 1;
    const proved = document.getElementById(anchor).dataset.status === "proved";
    summary.replaceChildren(link(anchor), !proved ? " is not proved." : !grounds.length ? " rests on no other result on this page."
      : ` rests on ${grounds.length} ${grounds.length > 1 ? "results" : "result"}: ${shown} highlighted here, and ${grounds.length - shown} among the lemmas.`);
    list.replaceChildren(...grounds.flatMap((each) => ["; ", link(each)]).slice(1));
    list.parentNode.hidden = !grounds.length;
  }
  graph.addEventListener("change", ({ target }) => choose(target.value));
  graph.parentNode.addEventListener("keydown", ({ key }) => key === "Escape" && choose(null));
  panel.querySelector("button").addEventListener("click", () => choose(null));
  for (const radio of radios) radio.disabled = false;
  // Going back to the page can bring back the choice.
  addEventListener("pageshow", () => choose(graph.querySelector(":checked")?.value));
}

followLinks();
filterContents();
highlightGraph();
