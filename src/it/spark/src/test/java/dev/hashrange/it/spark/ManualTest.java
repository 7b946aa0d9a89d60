package dev.hashrange.it.spark;

import static dev.hashrange.it.spark.Fixtures.newShuffles;
import static dev.hashrange.it.spark.Fixtures.placed;
import static dev.hashrange.it.spark.Fixtures.range;
import static dev.hashrange.it.spark.Fixtures.rows;
import static dev.hashrange.it.spark.Fixtures.sorted;
import static dev.hashrange.it.spark.Fixtures.spark;
import static dev.hashrange.it.spark.Fixtures.unplaced;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hashrange.layout.Layout;
import dev.hashrange.spark.PairRdds;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.Function;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import scala.Tuple2;

/** The Java examples of docs/spark.md. */
class ManualTest {
    @Test
    void repartitionAndJoin() {
        JavaPairRDD<String, Integer> rawOrders = unplaced(rows(0, 100));
        JavaPairRDD<String, Integer> rawUsers = unplaced(rows(50, 150));

        var orders = PairRdds.repartition(rawOrders, 12).cache(); // shuffles once
        var users = PairRdds.repartition(rawUsers, 16).cache(); // shuffles once

        var wider = PairRdds.repartition(orders, 16); // no shuffle
        var totals = wider.reduceByKey(Integer::sum); // no shuffle
        var joined = PairRdds.join(orders, users); // no shuffle, 16 partitions

        assertThat(newShuffles(totals, orders) + newShuffles(joined, orders, users))
                .isZero();
        assertThat(joined.getNumPartitions()).isEqualTo(16);
        assertThat(sorted(joined.collect()))
                .isEqualTo(sorted(rawOrders.join(rawUsers).collect()));
    }

    @Test
    void adoptFiles(@TempDir Path temporary) {
        JavaSparkContext sc = spark();
        String directory = temporary.resolve("rows").toUri().toString();
        List<Tuple2<String, Integer>> rows = rows(0, 100);
        placed(rows, range(3)).saveAsObjectFile(directory);
        String storedLayout = range(3).toText();

        Layout layout = Layout.parse(storedLayout);
        JavaRDD<Tuple2<String, Integer>> files = sc.emptyRDD();
        for (int partition = 0; partition < layout.partitions(); partition++) {
            String file = String.format(Locale.ROOT, "%s/part-%05d", directory, partition);
            files = files.union(sc.<Tuple2<String, Integer>>objectFile(file).coalesce(1));
        }
        var adopted = PairRdds.assumePartitioned(JavaPairRDD.fromJavaRDD(files), layout)
                .cache();

        JavaPairRDD<String, Integer> wider = PairRdds.repartition(adopted, 4);
        assertThat(newShuffles(wider)).isZero();
        assertThat(sorted(wider.collect())).isEqualTo(sorted(rows));
    }

    @Test
    @Tag("one-jvm")
    void joinDataFrames() {
        SparkSession spark = SparkSession.builder().config(spark().getConf()).getOrCreate();
        Dataset<Row> orderTable = spark.range(200).selectExpr("nullif(id % 50, 7) AS user", "id AS amount");
        Dataset<Row> userTable = spark.range(40).selectExpr("nullif(id, 7) AS user", "concat('name', id) AS name");

        Function<Row, Long> user = row -> row.getAs("user");
        var orders = PairRdds.repartition(
                        orderTable.where("user IS NOT NULL").javaRDD().keyBy(user), 12)
                .cache();
        var users = PairRdds.repartition(
                        userTable.where("user IS NOT NULL").javaRDD().keyBy(user), 16)
                .cache();

        JavaRDD<Row> rows = PairRdds.join(orders, users)
                .map(pair -> RowFactory.create(
                        pair._1(),
                        pair._2()._1().getAs("amount"),
                        pair._2()._2().getAs("name")));
        Dataset<Row> result = spark.createDataFrame(rows, StructType.fromDDL("user LONG, amount LONG, name STRING"));

        assertThat(newShuffles(result.javaRDD().keyBy(user), orders, users)).isZero();
        assertThat(sorted(result.collectAsList()))
                .isNotEmpty()
                .isEqualTo(sorted(orderTable.join(userTable, "user").collectAsList()));
        // The limit that the manual states: SQL does not know how the rows are placed.
        assertThat(result.groupBy("user")
                        .count()
                        .queryExecution()
                        .executedPlan()
                        .toString())
                .contains("Exchange");
    }
}
