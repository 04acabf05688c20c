import { connectControls } from "./controls.js";
import { byId, openPage, readAddress } from "./page.js";
import { followAddress, Player } from "./player.js";
import { Screen } from "./screen.js";

const { painter, stored } = await openPage();
const player = new Player(new Screen(painter));
player.open(stored, readAddress().position);
connectControls(player);
byId("screen").onclick = () => player.toggle();
addEventListener("hashchange", () => followAddress(player));
