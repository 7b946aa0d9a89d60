package dev.hashrange.it.spark

import dev.hashrange.spark.{PairRdds, SparkPartitioner}
import org.apache.spark.api.java.JavaPairRDD.fromRDD
import org.apache.spark.rdd.RDD
import org.junit.jupiter.api.Assertions.assertEquals
import org.junit.jupiter.api.Test

/** Compiled by the Scala of each Spark line. Its keys are specialized tuples, which Java code never makes. */
class ScalaCallerTest {
  private val sc = Fixtures.spark().sc

  @Test
  def repartitionAndJoin(): Unit = {
    val rawVisits = sc.parallelize((0 until 200).map(i => ((i % 7, i % 11L), i)), 2)
    val rawNames = sc.parallelize((0 until 50).map(i => ((i % 7, i % 11L), s"name$i")), 2)

    val visits = rawVisits.partitionBy(SparkPartitioner.hashRange(12)).cache()
    val wider: RDD[((Int, Long), Int)] = PairRdds.repartition(fromRDD(visits), 16).rdd
    val joined: RDD[((Int, Long), (Int, String))] = PairRdds.join(fromRDD(wider), fromRDD(rawNames)).rdd

    assertEquals(0, Fixtures.newShuffles(fromRDD(wider.reduceByKey(_ + _)), fromRDD(visits)))
    assertEquals(rawVisits.collect().sorted.toList, wider.collect().sorted.toList)
    assertEquals(rawVisits.join(rawNames).collect().sorted.toList, joined.collect().sorted.toList)
  }

  @Test
  def primitiveKeysAndValues(): Unit = {
    val squares = sc.parallelize((0L until 100L).map(i => (i, i * i)), 2)
    val placed = PairRdds.repartition(fromRDD(squares), 3).cache()
    val joined = PairRdds.leftOuterJoin(placed, PairRdds.repartition(placed, 4)).rdd

    val sums: Array[Long] = joined.map { case (_, (left, right)) => left + right.get }.collect()
    assertEquals(squares.values.map(_ * 2).collect().toList, sums.sorted.toList)
  }
}
