// Runs at the end of report.html, and tells the test what a reader sees there.
const rows = (id) =>
  [...document.querySelectorAll(`#${id} tbody tr`)].map((row) => [...row.cells].map((cell) => cell.innerText));
const seen = {
  title: document.title,
  images: document.images.length,
  requests: performance.getEntriesByType("resource").length,
  too_wide: document.documentElement.scrollWidth > innerWidth,
  class: rows("class"),
  mistakes: rows("mistakes"),
  notes: rows("notes"),
  links: [...document.links].map((link) => decodeURIComponent(link.getAttribute("href"))),
};
document.body.textContent = "SEEN " + new TextEncoder().encode(JSON.stringify(seen)).join(" ");
