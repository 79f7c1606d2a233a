// Pointer gestures on a network panel: tap, hover, drag a node, pan, pinch and wheel.

// How far a tap may slide, and by how much it may miss.
const slack = ({ pointerType }) =>
  pointerType === "mouse" ? { slide: 5, miss: 3 } : { slide: 14, miss: 8 };

export function followGestures(surface, camera, { tap, hover, dragNode, dropNode, moved }) {
  const pointers = new Map();
  let press = null;
  const locate = (event) => {
    const { left, top } = surface.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  };
  const gap = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
  const drop = () => press.node !== null && !press.isTap && dropNode(press.node);

  surface.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    const point = locate(event);
    surface.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, point);
    const alone = pointers.size === 1;
    if (!alone) drop();
    press = { point, node: alone ? camera.nodeNear(point, slack(event).miss) : null, isTap: alone };
    hover(null);
  });

  surface.addEventListener("pointermove", (event) => {
    const [point, before] = [locate(event), pointers.get(event.pointerId)];
    if (!before) return hover(camera.nodeNear(point, slack(event).miss), point);
    if (press.isTap && gap(point, press.point) < slack(event).slide) return;
    press.isTap = false;
    pointers.set(event.pointerId, point);
    const other = [...pointers.values()].find((each) => each !== point);
    if (other) camera.zoomAbout(other, gap(point, other) / (gap(before, other) || 1));
    else if (press.node !== null) dragNode(press.node, camera.unproject(point));
    else camera.move([point[0] - before[0], point[1] - before[1]]);
    moved();
  });

  surface.addEventListener("pointerup", (event) => {
    if (!pointers.delete(event.pointerId)) return;
    if (press.isTap) tap(press.node, press.point);
    else drop();
  });
  surface.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId) && drop());
  surface.addEventListener("pointerleave", () => hover(null));

  const wheel = (event) => {
    event.preventDefault();
    camera.zoomAbout(locate(event), Math.exp(-event.deltaY / 500));
    moved();
  };
  surface.addEventListener("wheel", wheel, { passive: false });
}
