// What is wrong with how an open page is set: words that break, texts that overlap, and texts that are cut off.
() => {
  const LONG_WORD = 20; // characters, past which a word may break rather than widen its table
  const WORD = /[\p{Script=Latin}\d]+(?:[_.,][\p{Script=Latin}\d]+)*%?/gu;
  const faults = new Set();
  const report = (kind, node, text) => faults.add(`${kind} in #${node.closest("section").id}: ${text.trim().slice(0, 60)}`);
  const range = document.createRange();
  const boxes = (node, from, to) => {
    range.setStart(node, from);
    range.setEnd(node, to);
    return [...range.getClientRects()].filter((box) => box.width > 1);
  };

  function checkWords(node) {
    for (const { 0: word, index } of node.data.matchAll(WORD)) {
      const parts = word.length > LONG_WORD ? [] : boxes(node, index, index + word.length);
      if (parts.some((part) => part.top > parts[0].top + 2)) report("broken", node.parentElement, word);
    }
  }

  // A frame may hide part of its table only if it says so.
  function checkFrame(frame) {
    const hides = frame.scrollWidth > frame.clientWidth + 1 || frame.scrollHeight > frame.clientHeight + 1;
    const hint = getComputedStyle(frame.querySelector("caption"), "::after").content;
    if (hides && !hint.includes("Scroll")) report("clipped", frame, frame.ariaLabel);
  }

  function checkWithin(node, box, outer) {
    if (box.left < outer.left - 2 || box.right > outer.right + 2) report("clipped", node.parentElement, node.data);
  }

  const scrolls = (frame) => frame && getComputedStyle(frame).overflowX === "auto";
  [...document.querySelectorAll(".scroll")].filter((frame) => frame.checkVisibility() && scrolls(frame)).forEach(checkFrame);

  const lines = [];
  for (const section of document.querySelectorAll("section")) {
    const walker = document.createTreeWalker(section, NodeFilter.SHOW_TEXT);
    for (let node; (node = walker.nextNode()); ) {
      const parent = node.parentElement;
      const forReaders = [parent.closest("caption, thead")].some((own) => own && getComputedStyle(own).clipPath !== "none");
      if (!node.data.trim() || forReaders || !parent.checkVisibility()) continue;
      const own = boxes(node, 0, node.length);
      if (own.length > 1) checkWords(node);
      const frame = parent.closest(".scroll");
      const view = scrolls(frame) ? frame.getBoundingClientRect() : null;
      const holder = parent.closest("th, td, dd, dt, figure, p, li, section").getBoundingClientRect();
      for (const box of own) {
        if (!parent.closest("pre, caption")) checkWithin(node, box, holder);
        if (!view) checkWithin(node, box, { left: 0, right: innerWidth });
        if (!view || (box.bottom <= view.bottom && box.left < view.right)) lines.push({ node, box });
      }
    }
  }

  lines.sort((a, b) => a.box.top - b.box.top);
  lines.forEach(({ node, box }, at) => {
    for (let next = at + 1; next < lines.length && lines[next].box.top < box.bottom; next++) {
      const other = lines[next].box;
      const across = Math.min(box.right, other.right) - Math.max(box.left, other.left);
      const down = Math.min(box.bottom, other.bottom) - other.top;
      if (across > 1.5 && down > 0.3 * Math.min(box.height, other.height) && lines[next].node !== node) {
        report("overlap", node.parentElement, `${node.data} | ${lines[next].node.data}`);
      }
    }
  });
  return [...faults];
}
