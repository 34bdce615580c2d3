// Added to a timeline page. It uses the page as a person would, and leaves what it saw as the body.
const seen = { title: document.title, images: document.images.length };
seen.headings = [...document.querySelectorAll("h2")].map((heading) => heading.textContent);
seen.notes = document.querySelector(".notes").textContent;
seen.requests = performance.getEntriesByType("resource").length;

const first = document.querySelector("section canvas");
const send = (Type, name, x, y, more = {}) => {
  const box = first.getBoundingClientRect();
  first.dispatchEvent(new Type(name, { clientX: box.left + x, clientY: box.top + y, cancelable: true, ...more }));
};
const tipAt = (x, y) => {
  send(PointerEvent, "pointermove", x, y);
  const tip = document.getElementById("tip");
  return tip.hidden ? "" : tip.textContent;
};
const picture = () => first.toDataURL();

const tips = new Set();
for (let y = 11; y < first.clientHeight; y += 22) for (let x = 0; x < first.clientWidth; x += 8) tips.add(tipAt(x, y));
seen.tips = [...tips].slice(0, 400).join("\n\n");
seen.images += document.images.length;

document.getElementById("whole").click();
const atFirst = picture();
for (let turn = 0; turn < 2; turn++) send(WheelEvent, "wheel", 500, 11, { deltaY: -100 });
const zoomed = picture();
send(PointerEvent, "pointerdown", 500, 11, { buttons: 1 });
send(PointerEvent, "pointermove", 200, 11, { buttons: 1 });
seen.zooms = zoomed !== atFirst;
seen.moves = picture() !== zoomed;

seen.rectangles = 0;
const fill = CanvasRenderingContext2D.prototype.fillRect;
CanvasRenderingContext2D.prototype.fillRect = function (...where) {
  seen.rectangles++;
  fill.apply(this, where);
};
document.getElementById("whole").click();
seen.returns = picture() === atFirst;

document.body.textContent = `SEEN${[...new TextEncoder().encode(JSON.stringify(seen))].join(" ")}`;
