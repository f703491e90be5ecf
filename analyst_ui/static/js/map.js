// The map of events. Colours come from classes in finding.css, so that they follow light and dark.

const element = document.getElementById("map");
const drawing = JSON.parse(document.getElementById("drawing").textContent);
const failure = document.getElementById("map-failure");

const map = L.map(element, { minZoom: 0, maxZoom: drawing.closest, zoomSnap: 0.5, maxBounds: [[-75, -220], [86, 220]] });
map.attributionControl.setPrefix("Leaflet").addAttribution("Natural Earth · GeoNames");
map.createPane("land").style.zIndex = 300;
const marks = L.layerGroup().addTo(map);
let request;

const corners = ([south, west, north, east]) => L.latLngBounds([south, west], [north, east]);
const events = (count, estimated) => `${estimated ? "about " : ""}${count.toLocaleString("en")} event${count === 1 ? "" : "s"}`;
// Leaflet reads a string as HTML, and names come from documents.
const plain = (text) => Object.assign(document.createElement("span"), { textContent: text });

function withFilter(path, more) {
  const query = new URLSearchParams(location.search);
  for (const [name, value] of Object.entries(more)) query.set(name, value);
  return `${path}?${query}`;
}

async function load(url, signal) {
  try {
    const response = await fetch(url, { signal, redirect: "error" });
    if (!response.ok) throw new Error(response.statusText);
    failure.hidden = true;
    return await response.json();
  } catch (error) {
    failure.hidden = error.name === "AbortError";
    return null;
  }
}

function drawCountries(outlines) {
  const most = Math.max(1, ...Object.values(drawing.shaded));
  const shown = drawing.box ? corners(drawing.box) : L.latLngBounds([]);
  L.geoJSON(outlines, {
    pane: "land",
    style: ({ id }) => ({ className: `land shade-${Math.ceil(3 * Math.sqrt((drawing.shaded[id] ?? 0) / most))}` }),
    onEachFeature({ id, properties: { name } }, layer) {
      const count = drawing.shaded[id];
      layer.bindTooltip(plain(count ? `${name}: ${events(count, drawing.estimated)} somewhere in the country` : name), { sticky: true });
      if (!count) return;
      layer.on("click", () => location.assign(withFilter(element.dataset.list, { country: id, mark: "country" })));
      shown.extend(layer.getBounds());
    },
  }).addTo(map);
  return shown;
}

function drawMark(mark, estimated) {
  const size = Math.round((mark.area ? 34 : 18) + 7 * Math.log10(mark.events));
  const others = mark.places > 1 ? ` and ${mark.places - 1} more` : "";
  const title = `${mark.area ? "Somewhere in " : ""}${mark.name}${others}: ${events(mark.events, estimated)}`;
  const icon = L.divIcon({
    className: mark.area ? "mark area" : "mark point",
    iconSize: [size, size],
    html: plain(mark.events.toLocaleString("en", { notation: "compact" })),
  });
  const open = () => {
    if (mark.places > 1 && map.getZoom() < map.getMaxZoom()) map.fitBounds(corners(mark.box), { padding: [60, 60] });
    else location.assign(withFilter(element.dataset.list, { mark: mark.mark, country: mark.country }));
  };
  L.marker([mark.lat, mark.lon], { icon, autoPanOnFocus: false, zIndexOffset: mark.area ? -1000 : 0 })
    .bindTooltip(plain(title), { direction: "top", offset: [0, -size / 2] })
    .on("click", open)
    .on("keypress", ({ originalEvent }) => originalEvent.key === "Enter" && open())
    .addTo(marks)
    .getElement()
    .setAttribute("aria-label", title);
}

async function drawMarks() {
  request?.abort();
  request = new AbortController();
  const box = map.getBounds();
  const view = { zoom: Math.floor(map.getZoom()), south: box.getSouth(), west: box.getWest(), north: box.getNorth(), east: box.getEast() };
  const found = await load(withFilter(element.dataset.marks, view), request.signal);
  if (!found) return;
  marks.clearLayers();
  for (const mark of found.marks) drawMark(mark, found.estimated);
}

const outlines = await load(element.dataset.outlines);
if (outlines) {
  const shown = drawCountries(outlines);
  map.on("moveend", drawMarks);
  map.fitBounds(shown.isValid() ? shown : [[-55, -170], [70, 170]], { maxZoom: 6, padding: [30, 30] });
}
