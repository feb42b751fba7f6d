"use strict";

// The back/forward cache would restore an outdated page, with its notice and the values that were typed into it.
addEventListener("pageshow", (event) => {
  if (event.persisted) {
    location.reload();
  }
});

// On a narrow screen, the open filter form would push the results off the first screen.
if (matchMedia("(max-width: 40em)").matches) {
  document.querySelector("details.filters")?.removeAttribute("open");
}
