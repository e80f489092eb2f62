import { emptyClickHouse, useTestClickHouse } from "@/lib/rows/clickhouse/testing/database";
import { testCountingOnce } from "./testing/count-once";

useTestClickHouse();

testCountingOnce(emptyClickHouse, 1);
