"""librdkafka's mock cluster, and the Python clients that talk to it.

Reads one JSON array `[method, *arguments]` per line from stdin and writes one JSON result per line to stdout.
The cluster listens on loopback and stops with this process.
Keys are hexadecimal.
"""

import ctypes
import json
import sys
from functools import partial
from pathlib import Path

import confluent_kafka
import kafka

TIMEOUT_S = 60


class MockCluster:
    def __init__(self):
        # The wheel bundles librdkafka, but its Python API cannot set a mock topic's partition count.
        package = Path(confluent_kafka.__file__).parent
        paths = [*package.parent.glob("confluent_kafka.libs/librdkafka*"), *package.glob(".dylibs/librdkafka*")]
        self.library = library = ctypes.CDLL(str(paths[0]))
        pointer, text, number = ctypes.c_void_p, ctypes.c_char_p, ctypes.c_int
        for name, return_type, argument_types in [
            ("rd_kafka_conf_new", pointer, []),
            ("rd_kafka_conf_set", number, [pointer, text, text, text, ctypes.c_size_t]),
            ("rd_kafka_new", pointer, [number, pointer, text, ctypes.c_size_t]),
            ("rd_kafka_mock_cluster_new", pointer, [pointer, number]),
            ("rd_kafka_mock_cluster_bootstraps", text, [pointer]),
            ("rd_kafka_mock_topic_create", number, [pointer, text, number, number]),
        ]:
            function = getattr(library, name)
            function.restype, function.argtypes = return_type, argument_types

        settings = library.rd_kafka_conf_new()
        library.rd_kafka_conf_set(settings, b"log_level", b"3", None, 0)
        self.mock = library.rd_kafka_mock_cluster_new(library.rd_kafka_new(0, settings, None, 0), 1)
        self.address = library.rd_kafka_mock_cluster_bootstraps(self.mock).decode()

    def get_metadata(self):
        versions = {"librdkafka": confluent_kafka.libversion()[0], "kafka-python": kafka.__version__}
        return {"address": self.address, "versions": versions}

    def create_topic(self, topic, partitions):
        if self.library.rd_kafka_mock_topic_create(self.mock, topic.encode(), partitions, 1):
            raise RuntimeError(f"could not create the topic {topic}")

    def produce_with_librdkafka(self, topic, records, settings):
        """Produces the records, and returns the partition and offset that the broker assigned to each."""
        producer = confluent_kafka.Producer({"bootstrap.servers": self.address, "max.in.flight": 1, **settings})
        reports = {}

        def store_report(index, error, message):
            reports[index] = (error, message.partition(), message.offset())

        for index, record in enumerate(records):
            producer.produce(
                topic,
                key=bytes.fromhex(record["key"]),
                value=record["value"],
                partition=record.get("partition", -1),
                on_delivery=partial(store_report, index),
            )
        if producer.flush(TIMEOUT_S) or any(error for error, _, _ in reports.values()):
            raise RuntimeError(f"delivery to {topic} failed or timed out after {TIMEOUT_S} s")
        return [{"partition": partition, "offset": offset} for _, (_, partition, offset) in sorted(reports.items())]

    def produce_with_kafka_python(self, topic, records):
        # The mock does not list the request versions that this client would otherwise choose.
        producer = kafka.KafkaProducer(
            bootstrap_servers=self.address, api_version=(2, 3), max_in_flight_requests_per_connection=1
        )
        futures = [
            producer.send(topic, key=bytes.fromhex(record["key"]), value=record["value"] and record["value"].encode())
            for record in records
        ]
        metadata = [future.get(TIMEOUT_S) for future in futures]
        producer.close()
        return [{"partition": record.partition, "offset": record.offset} for record in metadata]

    def consume_records(self, topic, start_offsets):
        """Reads each partition from its start offset to its end. Returns the records, lowest partition first."""
        settings = {"bootstrap.servers": self.address, "group.id": "conformance", "enable.auto.commit": False}
        consumer = confluent_kafka.Consumer({**settings, "enable.partition.eof": True, "fetch.wait.max.ms": 10})
        consumer.assign([confluent_kafka.TopicPartition(topic, *start) for start in enumerate(start_offsets)])
        records, eof_partitions = [], set()
        while len(eof_partitions) < len(start_offsets):
            message = consumer.poll(TIMEOUT_S)
            if message is None:
                raise TimeoutError(f"no message from {topic} within {TIMEOUT_S} s")
            if message.error() is None:
                value = message.value() and message.value().decode()
                position = {"partition": message.partition(), "offset": message.offset()}
                records.append({"key": message.key().hex(), "value": value, **position})
            elif message.error().code() == confluent_kafka.KafkaError._PARTITION_EOF:
                eof_partitions.add(message.partition())
            else:
                raise confluent_kafka.KafkaException(message.error())
        consumer.close()
        return sorted(records, key=lambda record: record["partition"])


if __name__ == "__main__":
    cluster = MockCluster()
    for line in sys.stdin:
        method, *arguments = json.loads(line)
        print(json.dumps(getattr(cluster, method)(*arguments)), flush=True)
