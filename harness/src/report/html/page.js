"use strict";
const [search, tag, tool, result] = ["search", "tag", "tool", "status"].map((id) => document.getElementById(id));

function filter() {
  for (const cell of document.querySelectorAll("[data-tool]")) {
    cell.hidden = tool.value !== "" && cell.dataset.tool !== tool.value;
  }
  document.querySelectorAll("td[hidden] > [aria-expanded=true]").forEach(toggle);
  let shown = 0;
  for (const scenario of document.querySelectorAll("tbody")) {
    const cells = [...scenario.querySelectorAll("[data-status]")].filter((cell) => !cell.hidden);
    const results = new Set(cells.map((cell) => cell.dataset.status));
    const isSplit = results.has("passed") && (results.has("failed") || results.has("error"));
    scenario.hidden = !(
      scenario.querySelector("th").textContent.toLowerCase().includes(search.value.toLowerCase()) &&
      (tag.value === "" || [...scenario.querySelectorAll(".tag")].some((each) => each.textContent === tag.value)) &&
      (result.value === "" || (result.value === "split" ? isSplit : results.has(result.value)))
    );
    shown += scenario.hidden ? 0 : 1;
  }
  document.getElementById("shown").textContent = shown;
}

function toggle(button) {
  const scenario = button.closest("tbody");
  const opens = button.ariaExpanded !== "true";
  for (const other of scenario.querySelectorAll("button")) other.ariaExpanded = String(opens && other === button);
  for (const panel of scenario.querySelectorAll(".panel")) {
    panel.hidden = !opens || panel.dataset.for !== button.parentElement.dataset.tool;
  }
}

document.getElementById("filters").addEventListener("input", filter);
document.addEventListener("click", (event) => event.target.matches("td > button") && toggle(event.target));
filter();
