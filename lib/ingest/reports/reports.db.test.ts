import { useTestDatabase } from "@/lib/db/testing/database";
import { resetData } from "@/lib/rows/postgres/retention/testing/steps";
import { testCountingOnce } from "./testing/count-once";

useTestDatabase();

testCountingOnce(resetData);
