// The page to print works without this, from the browser's own menu.
"use strict";

Object.assign(document.getElementById("print"), { hidden: false, onclick: () => print() });
