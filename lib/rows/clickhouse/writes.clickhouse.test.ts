import { testWrites } from "../conformance/writes";
import { shipping } from "./outbox/ship";
import { clickHouseMaintenance, clickHouseStore } from "./store";
import { emptyClickHouse, useTestClickHouse } from "./testing/database";

useTestClickHouse();

testWrites(clickHouseStore, { ...clickHouseMaintenance, jobs: () => [shipping(0)] }, emptyClickHouse);
