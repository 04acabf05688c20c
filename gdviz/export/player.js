"use strict";
(async () => {
  const byId = (id) => document.getElementById(id);
  const [screen, play, scrubber, speed, numbers, chapters] =
    ["screen", "play", "scrubber", "speed", "numbers", "chapters"].map(byId);
  const frames = JSON.parse(byId("frames").textContent);
  // A frame holds only the words that differ from those of the one before.
  frames.forEach((frame, index) => (frames[index] = { ...frames[index - 1], ...frame }));
  const last = frames.length - 1;
  const context = screen.getContext("2d");
  let current = -1, playing = false, owed = 0, then = 0;

  await Promise.all(frames.map((frame) => new Promise((loaded) => {
    frame.image = new Image();
    frame.image.onload = loaded;
    frame.image.src = `data:image/png;base64,${frame.png}`;
  })));

  // A frame holds only what changed, so going back starts from the nearest snapshot.
  const gap = Math.max(10, Math.ceil(frames.length / 16));
  const snapshots = [];

  function show(wanted) {
    const index = Math.max(0, Math.min(last, wanted));
    const nearest = Math.min(Math.floor(index / gap), snapshots.length - 1);
    if (nearest >= 0 && (index < current || nearest * gap > current)) {
      context.drawImage(snapshots[nearest], 0, 0);
      current = nearest * gap;
    }
    while (current < index) {
      const frame = frames[++current];
      context.drawImage(frame.image, frame.left, frame.top);
      if (current === snapshots.length * gap) {
        snapshots.push(screen.cloneNode());
        snapshots.at(-1).getContext("2d").drawImage(screen, 0, 0);
      }
    }
    scrubber.value = current;
    numbers.textContent = frames[current].caption;
    scrubber.setAttribute("aria-valuetext", frames[current].caption.split("\n")[0]);
    for (const button of chapters.children) {
      button.setAttribute("aria-current", button.textContent === frames[current].chapter);
    }
  }

  function setPlaying(wanted) {
    playing = wanted;
    owed = 0;
    play.textContent = playing ? play.dataset.pause : play.dataset.play;
    numbers.setAttribute("aria-live", playing ? "off" : "polite");
  }

  function tick(now) {
    owed += playing ? Math.min(now - then, 250) / 1000 * screen.dataset.fps * speed.value : 0;
    then = now;
    let index = current;
    while (playing && owed >= frames[index].ticks) {
      owed -= frames[index].ticks;
      if (index === last && screen.dataset.loop !== "true") setPlaying(false);
      else index = (index + 1) % frames.length;
    }
    if (index !== current) show(index);
    requestAnimationFrame(tick);
  }

  const firstOf = (step) => frames.findIndex((frame) => frame.step >= step);
  const stopAt = (index) => { setPlaying(false); show(index); };
  const forward = () => {
    const next = firstOf(frames[current].step + 1);
    stopAt(next < 0 ? last : next);
  };
  const back = () => stopAt(firstOf(frames[Math.max(0, firstOf(frames[current].step) - 1)].step));
  const toggle = () => {
    if (!playing && current === last) show(0);
    setPlaying(!playing);
  };
  const changeSpeed = (by) => {
    speed.selectedIndex = Math.max(0, Math.min(speed.length - 1, speed.selectedIndex + by));
  };

  frames.forEach((frame, index) => {
    if (frame.chapter && frame.chapter !== frames[index - 1]?.chapter) {
      const button = chapters.appendChild(document.createElement("button"));
      button.textContent = frame.chapter;
      button.onclick = () => { owed = 0; show(index); };
    }
  });
  play.onclick = screen.onclick = toggle;
  byId("back").onclick = back;
  byId("forward").onclick = forward;
  scrubber.max = last;
  scrubber.oninput = () => stopAt(Number(scrubber.value));
  const keys = {
    " ": toggle, ArrowLeft: back, ArrowRight: forward,
    Home: () => stopAt(0), End: () => stopAt(last),
    "+": () => changeSpeed(1), "=": () => changeSpeed(1), "-": () => changeSpeed(-1),
  };
  document.onkeydown = (event) => {
    const isNative = event.target === speed || (event.key === " " && event.target.tagName === "BUTTON");
    if (!keys[event.key] || isNative || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    keys[event.key]();
  };

  show(0);
  setPlaying(!matchMedia("(prefers-reduced-motion: reduce)").matches);
  requestAnimationFrame(tick);
  document.body.dataset.ready = "true";
})();
