import { $, $$, on, whenDrawn } from "./desk.js";

on("change", "#tick-all", ({ checked }) => {
  for (const tick of $$(".queue li input")) tick.checked = checked;
});

whenDrawn(() => $(".queue .current")?.scrollIntoView({ block: "nearest" }));
