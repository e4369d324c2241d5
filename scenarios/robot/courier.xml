<?xml version="1.0" encoding="UTF-8"?>
<!-- A courier robot drives to a room and hands over a parcel, unless its emergency stop is pressed. -->
<root BTCPP_format="4" main_tree_to_execute="Courier">
  <BehaviorTree ID="Courier">
    <ReactiveSequence name="mission">
      <StopReleased/>
      <Sequence name="errand">
        <SubTree ID="Drive" goal="{room}" retries="{patience}"/>
        <Timeout name="at the door" msec="30000">
          <OpenHatch/>
        </Timeout>
      </Sequence>
    </ReactiveSequence>
  </BehaviorTree>

  <BehaviorTree ID="Drive">
    <RecoveryNode name="recover" number_of_retries="{retries}">
      <PipelineSequence name="navigate">
        <DistanceController name="moved a metre" distance="1.0">
          <PlanPath goal="{goal}" path="{path}"/>
        </DistanceController>
        <FollowPath path="{path}"/>
      </PipelineSequence>
      <RoundRobin name="get unstuck" wrap_around="true">
        <Spin spin_dist="1.57"/>
        <BackUp backup_dist="0.3"/>
      </RoundRobin>
    </RecoveryNode>
  </BehaviorTree>

  <TreeNodesModel>
    <Condition ID="StopReleased"/>
    <Action ID="PlanPath">
      <input_port name="goal"/>
      <output_port name="path"/>
    </Action>
    <Action ID="FollowPath">
      <input_port name="path"/>
    </Action>
    <Action ID="Spin">
      <input_port name="spin_dist"/>
    </Action>
    <Action ID="BackUp">
      <input_port name="backup_dist"/>
    </Action>
    <Action ID="OpenHatch"/>
    <SubTree ID="Drive">
      <input_port name="goal"/>
      <input_port name="retries" default="1"/>
    </SubTree>
  </TreeNodesModel>
</root>
