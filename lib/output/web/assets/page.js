// The function table: sorts by a column, and finds a function in the graph.
(function () {
  "use strict";

  const table = /** @type {HTMLTableElement} */ (document.querySelector("#functions table"));

  /** @param {HTMLTableCellElement} heading */
  function sortBy(heading) {
    const isText = heading.classList.contains("name");
    const order = heading.getAttribute("aria-sort");
    const ascending = order ? order === "descending" : isText;
    const keyed = Array.from(table.tBodies[0].rows, (row) => {
      const cell = row.cells[heading.cellIndex];
      return { row, key: isText ? cell.textContent || "" : Number(cell.dataset.value) };
    });

    keyed.sort((a, b) => (Number(a.key > b.key) - Number(a.key < b.key)) * (ascending ? 1 : -1));
    table.tBodies[0].append(...keyed.map(({ row }) => row));
    table.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");
  }

  /** @param {string} name */
  function findInGraph(name) {
    const search = /** @type {HTMLInputElement} */ (document.getElementById("search"));

    search.value = `^${name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")}$`;
    search.dispatchEvent(new Event("input"));
    search.scrollIntoView({ block: "center" });
  }

  table.querySelector("th")?.setAttribute("aria-sort", "descending");
  table.addEventListener("click", (event) => {
    const button = /** @type {Element} */ (event.target).closest("button");
    const heading = button?.closest("th");

    if (heading) sortBy(heading);
    else if (button) findInGraph(button.textContent || "");
  });
})();
