// Runs at the end of the HTML report of this folder's scenarios, and puts its verdict in the page's title.
"use strict";
{
  const faults = [];
  const check = (what, found, wanted) => {
    if (String(found) !== String(wanted)) faults.push(`${what}: wanted ${wanted}, found ${found}`);
  };
  const visible = (selector) => [...document.querySelectorAll(selector)].filter((each) => each.checkVisibility());
  const scenarios = () => visible("th[scope=row]").map((heading) => heading.firstChild.textContent.trim());
  const set = (id, value) => {
    document.getElementById(id).value = value;
    document.getElementById(id).dispatchEvent(new Event("input", { bubbles: true }));
  };
  const filtered = (id, value) => {
    set(id, value);
    const shown = scenarios();
    check(`the count for ${value}`, document.getElementById("shown").textContent, shown.length);
    set(id, "");
    return shown;
  };

  check("at first", scenarios(), ["hostile", "passes", "splits"]);
  check("searching", filtered("search", "UNDOES"), ["splits"]);
  check("by tag", filtered("tag", "plain"), ["passes", "splits"]);
  check("by an odd tag", filtered("tag", '"><img src=x>'), ["hostile"]);
  check("failures", filtered("status", "failed"), ["hostile", "splits"]);
  check("disagreements", filtered("status", "split"), ["splits"]);

  const [clientSide, serverSide] = visible("tbody button");
  check("panels at first", visible(".panel").length, 0);
  clientSide.click();
  const text = visible(".panel").map((panel) => panel.innerText).join();
  const parts = ["assert configmap/settings", "+  left: </pre><img src=x>", "PATCH /api/v1/", "</table><!--"];
  for (const part of parts) check(`the panel has ${part}`, text.includes(part), true);
  serverSide.click();
  check("another panel", visible(".panel h2").map((title) => title.innerText.split(" ")[2]), ["server-side"]);

  set("tool", "client-side");
  check("one tool's columns", visible("thead th").length, 2);
  check("a hidden tool's panels", visible(".panel").length, 0);
  check("one tool's failures", filtered("status", "failed"), ["hostile"]);
  set("tool", "");
  clientSide.click();
  clientSide.click();
  check("panels after a second click", visible(".panel").length, 0);

  check("injected script", window.isInjected, undefined);
  check("injected images", document.images.length, 0);
  check("links", [...document.links].map((link) => link.getAttribute("href")), ['https://example.com/report?a=1&b="2"']);
  check("things fetched", performance.getEntriesByType("resource").length, 0);
  document.title = faults.join("; ") || "all checks hold";
}
