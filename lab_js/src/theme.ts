/** Mends two gaps in the site theme's accessibility. */
export function mendTheme(): void {
  document.querySelector(".md-search")?.setAttribute("aria-label", "Search");
  // A wide table scrolls, so the keyboard must be able to reach it.
  for (const table of document.querySelectorAll<HTMLElement>(".md-typeset__scrollwrap")) table.tabIndex = 0;
}
